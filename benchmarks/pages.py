"""Times every visitor's page, and a move, on a site with 10,000 people, 500 bots and a million games.

python -m benchmarks.pages [GAME]

Requests go through Django's whole stack, without a socket, on SQLite in a throwaway home. The visitor is the
member with the most games. Query counts are set beside those of a small site.
"""

from __future__ import annotations

import os
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple
from unittest import mock

import numpy as np

if TYPE_CHECKING:
    from django.test import Client

    from benchmarks.crowd import Crowd

# People, bots, games, and requests for each page.
SIZES = [(500, 25, 20_000, 5), (10_000, 500, 1_000_000, 40)]


class Timing(NamedTuple):
    milliseconds: float
    cpu_milliseconds: float
    queries: int


Timings = dict[str, list[Timing]]


def addresses(game: str, crowd: Crowd, turn: int) -> dict[str, str]:
    """Each turn asks for other pages, bots and people, so that no cache flatters the result."""
    from arena.models.tournament import Tournament

    bot, favourite = crowd.bots[turn % len(crowd.bots)].get_absolute_url(), crowd.bots[0].get_absolute_url()
    board, tournament = f"/leaderboards/{game}/", crowd.round_robin.get_absolute_url()
    real = Tournament.objects.filter(game=game).earliest("pk")
    one_game = f"{real.get_absolute_url()}games/{turn * 7919 % real.played}/"
    return {
        "home": "/",
        "how it works": "/how-it-works/",
        "choose an opponent": f"/play/{game}/",
        "watch two bots": f"/watch/?first={crowd.bots[0].pk}&second={crowd.bots[-1].pk}&seed={turn}",
        "own profile": f"/me/?page={1 + 5 * turn}",
        "a profile": crowd.people[turn].get_absolute_url(),
        "own finished game": crowd.people[0].games.filter(key__startswith="g")[turn].get_absolute_url(),
        "replay of a game": f"/games/g{turn}/review/",
        "all leaderboards": "/leaderboards/",
        "leaderboard": f"{board}?page={1 + turn * len(crowd.people) // 800}",
        "leaderboard of bots": f"{board}?show=bots&page={1 + turn % 25}",
        "leaderboard search": f"{board}?q=er{turn}",
        "any two compared": f"{board}compare/?a=player{turn}&b=Bot+{turn % 5}",
        "every bot": f"/bots/{game}/?page={1 + turn % 20}",
        "a bot": bot,
        "the most played bot": favourite,
        "its human table": f"{favourite}people/?page={1 + turn}",
        "a bot's matches": f"{crowd.round_robin.bots[turn % 5].get_absolute_url()}bots/?page={1 + turn % 10}",
        "tournaments": "/tournaments/",
        "largest round robin": f"{tournament}?page={1 + turn % 10}",
        "one pair's games": f"{tournament}0-{1 + turn % 5}/",
        "a tournament game": one_game,
        "its moves, played again": f"{one_game}?moves",
    }


def timed(request: Callable[[], Any]) -> Timing:
    from django.db import connection

    queries = []

    def counting(execute: Callable[..., Any], *statement: Any) -> Any:
        queries.append(statement[0])
        return execute(*statement)

    with connection.execute_wrapper(counting):
        started, cpu_started = time.perf_counter(), time.process_time()
        response = request()
        elapsed, cpu = time.perf_counter() - started, time.process_time() - cpu_started
    assert response.status_code == 200, (response.status_code, response.request["PATH_INFO"])
    return Timing(1000 * elapsed, 1000 * cpu, len(queries))


def time_moves(client: Client, crowd: Crowd, timings: Timings) -> None:
    """Whole rated games against the random mover, whose thinking takes no time."""
    from arena import referee

    for _ in range(5):
        game = referee.start_game(crowd.people[0], crowd.bots[0])
        referee.reply(game)
        while game.in_progress:
            move = {"move": game.position.legal_moves[0], "ply": game.ply}
            address = f"{game.get_absolute_url()}move/"
            timing = timed(partial(client.post, address, move, headers={"HX-Request": "true"}))
            game.refresh_from_db()
            timings["a move" if game.in_progress else "a game's last move"].append(timing)


def time_site(game: str, people: int, bots: int, games: int, requests: int) -> Timings:
    from django.core.management import call_command
    from django.test import Client

    from benchmarks.crowd import make_crowd

    call_command("flush", interactive=False)
    crowd = make_crowd(game, people, bots, games)
    client = Client(headers={"Host": "localhost"})
    assert crowd.people[0].user
    client.force_login(crowd.people[0].user)
    for address in addresses(game, crowd, requests).values():
        client.get(address)
    timings: Timings = defaultdict(list)
    for turn in range(requests):
        for name, address in addresses(game, crowd, turn).items():
            timings[name].append(timed(partial(client.get, address)))
    time_moves(client, crowd, timings)
    return timings


def main(game: str = "othello") -> None:
    from arena.kernels.warmup import compile_game
    from arena.site.setup import open_database

    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, EVOARENA_HOME=home, DATABASE_URL=""),
    ):
        open_database()
        compile_game(game)
        small, large = (time_site(game, *size) for size in SIZES)
    print(
        "| page | median ms | 95th percentile ms | its CPU ms | queries, small site | queries, large site |"
    )
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name, timings in large.items():
        median, slow = np.percentile([timing.milliseconds for timing in timings], [50, 95])
        cpu = np.percentile([timing.cpu_milliseconds for timing in timings], 95)
        few, many = (max(timing.queries for timing in site[name]) for site in (small, large))
        print(f"| {name} | {median:.0f} | {slow:.0f} | {cpu:.0f} | {few} | {many} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
