"""Imports, exports and backups."""

from functools import cache, partial

from arena.players import Layered, Player, load_player
from benchmarks import meter
from benchmarks.features.bench import Bench
from benchmarks.features.pages import PEOPLE, SITE_SIZE
from benchmarks.features.report import Findings, Interface, Row, scaled
from evolution.engine import Run
from evolution.recipes import load_recipe
from tests.support.stack import Stack

WEIGHTS = 20_000


def measure(bench: Bench) -> Findings:
    @cache
    def player(weights: int) -> Player:
        return Player("othello", bench.randomised(Layered.zeros((64, 250, (weights - 64 * 250) // 250, 1))))

    def save(weights: int) -> meter.Cost:
        return meter.call(partial(bench.saved, player(weights)))

    def load(weights: int) -> meter.Cost:
        return meter.call(partial(load_player, bench.saved(player(weights))))

    def checkpoint(parents: int) -> meter.Cost:
        run = Run.start(load_recipe("checkers-blondie24").changed({"parents": parents}))
        return meter.call(lambda: Run.from_checkpoint(run.checkpoint()))

    yield scaled("Save a player", "Python", WEIGHTS, "weights", save)
    yield scaled("Load a player", "Python", WEIGHTS, "weights", load)
    yield scaled("Save and load a Blondie24 checkpoint", "Python", 15, "parents", checkpoint)

    usual, tenfold = (
        _on_site(bench, people, player(WEIGHTS * people // PEOPLE)) for people in (PEOPLE, 10 * PEOPLE)
    )
    for (feature, interface, size), cost in usual.items():
        yield Row(feature, interface, size, cost, tenfold[feature, interface, size])


def _on_site(bench: Bench, people: int, player: Player) -> dict[tuple[str, Interface, str], meter.Cost]:
    costs: dict[tuple[str, Interface, str], meter.Cost] = {}
    with bench.site(people) as site:
        for feature, (size, address) in site.pages["downloads"].items():
            costs[feature, "HTTP", size] = site.serving(partial(site.get, address))
        backup, weights = bench.path(".zip"), f"{WEIGHTS:,} weights"
        costs["Back up", "command", SITE_SIZE] = meter.evoarena(
            "backup", backup, environment=site.environment
        )
        send = partial(site.submit, "/admin/arena/bot/add/", {"name": "Imported"}, file=bench.saved(player))
        costs["Import a player", "HTTP", weights] = site.serving(send)
        fetch = partial(site.api, "games/othello/bots/imported/player")
        costs["Export a player", "HTTP API", weights] = site.serving(fetch)
    empty = Stack(bench.path()).environment
    return costs | {("Restore", "command", SITE_SIZE): meter.evoarena("restore", backup, environment=empty)}
