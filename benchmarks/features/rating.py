"""Rating a file of games."""

import gzip
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks import meter
from benchmarks.features.bench import Bench
from benchmarks.features.report import Findings, scaled
from benchmarks.features.site import Site
from benchmarks.made_up_games import Games, as_csv, as_pgn, mixed
from ratings.bayeselo import rate
from ratings.readers.results import read_results

GAMES = 100_000
GAMES_A_PLAYER = 500


def measure(bench: Bench) -> Findings:
    with bench.site() as site:
        for kind, write in (("PGN", as_pgn), ("CSV", as_csv)):
            file, title = cache(partial(_file, bench, write)), f"Rate a {kind} file"
            yield scaled(title, "Python", GAMES, "games", partial(_in_python, file))
            yield scaled(title, "command", GAMES, "games", partial(_command, bench, file))
            yield scaled(title, "worker", GAMES, "games", partial(_upload, site, file))
            with site.browser() as page:
                yield scaled(title, "browser", GAMES, "games", partial(_in_browser, site, page, file))


def _file(bench: Bench, write: Callable[[Games], Iterator[str]], games: int) -> Path:
    """Gzipped, as the larger would otherwise be too much to upload. The players grow with the games."""
    path = bench.path(".gz")
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.writelines(write(mixed(games // GAMES_A_PLAYER, games, bench.random)))
    return path


def _in_python(file: Callable[[int], Path], games: int) -> meter.Cost:
    path = file(games)
    return meter.call(lambda: rate(read_results(path).tallies))


def _command(bench: Bench, file: Callable[[int], Path], games: int) -> meter.Cost:
    return bench.command("rate", file(games))


def _upload(site: Site, file: Callable[[int], Path], games: int) -> meter.Cost:
    cost = site.working(partial(site.submit, "/rate/", files=file(games)))
    assert not site.query("SELECT problem FROM arena_upload WHERE problem != ''")
    return cost


def _in_browser(site: Site, page: Page, file: Callable[[int], Path], games: int) -> meter.Cost:
    def send() -> None:
        page.get_by_role("button", name="Rate", exact=True).click()
        page.get_by_text("Table as CSV").wait_for()

    page.goto("/rate/")
    page.get_by_label("Files").set_input_files(file(games))
    return site.serving(send)
