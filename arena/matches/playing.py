"""Playing a schedule of games between players."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
from numpy.typing import NDArray

from arena.games import load_game
from arena.games.game import Game, Opening
from arena.matches.game_loop import END, MAX_MEMO_ENTRIES, play_games
from arena.matches.openings import opening_codes, spelt_out
from arena.matches.schedule import Integers, Schedule
from arena.players.compiled.lineup import line_up
from arena.players.compiled.workspace import Lineup
from arena.players.player import Player
from arena.players.squad import Squad
from ratings.errors import InputError

Outcomes = NDArray[np.int8]

# Threads take the next share as they finish, so they end together even when games differ in length.
_SHARES_PER_THREAD = 16
_RECORDED_AT_ONCE = 512


def play(
    players: Sequence[Player],
    schedule: Schedule,
    openings: Sequence[Opening] = ((),),
    noise: float = 0.0,
    threads: int = 1,
    quiet_limit: int | None = None,
) -> Outcomes:
    """Each game's outcome: 1 if the first player won, -1 if the second did, 0 for a draw.

    `noise` is the least chance that a move is random, for both sides.
    """
    return _play(
        players, schedule, openings, noise, threads, quiet_limit, np.empty((len(schedule), 0), np.int64)
    )


def record(
    players: Sequence[Player],
    schedule: Schedule,
    openings: Sequence[Opening] = ((),),
    noise: float = 0.0,
    quiet_limit: int | None = None,
) -> list[tuple[str, ...]]:
    """The moves of the games that `play` plays, their openings included."""
    return [moves for moves, _ in recorded_games(players, schedule, openings, noise, quiet_limit)]


def recorded_games(
    players: Sequence[Player],
    schedule: Schedule,
    openings: Sequence[Opening] = ((),),
    noise: float = 0.0,
    quiet_limit: int | None = None,
) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each game's moves and outcome."""
    game = game_of(players)
    for start in range(0, len(schedule), _RECORDED_AT_ONCE):
        part = schedule[start : start + _RECORDED_AT_ONCE]
        moves = np.full((len(part), game.longest), END)
        outcomes = _play(players, part, openings, noise, 1, quiet_limit, moves)
        yield from zip((spelt_out(game, row) for row in moves), outcomes.tolist(), strict=True)


def game_of(players: Sequence[Player]) -> Game:
    names = sorted({player.game for player in (players.named if isinstance(players, Squad) else players)})
    if len(names) != 1:
        raise InputError(f"A match needs players of one game, not of {' and '.join(names) or 'none'}.")
    return load_game(names[0])


def _play(
    players: Sequence[Player],
    schedule: Schedule,
    openings: Sequence[Opening],
    noise: float,
    threads: int,
    quiet_limit: int | None,
    moves: Integers,
) -> Outcomes:
    game, outcomes = game_of(players), np.empty(len(schedule), np.int8)
    for column, size in ((schedule.first, players), (schedule.second, players), (schedule.opening, openings)):
        # Compiled code does not check its indices. As unsigned, a negative one is too large as well.
        if column.view(np.uint64).max(initial=0) >= len(size):
            raise IndexError("The schedule names a player or an opening that was not given.")
    start, codes = game.start_with(quiet_limit), opening_codes(game, openings)
    threads = min(threads, os.cpu_count() or 1)
    share = max(1, len(schedule) if threads == 1 else len(schedule) // (threads * _SHARES_PER_THREAD))
    shares, lineup = count(0, share), line_up(game, players)

    def work(lineup: Lineup) -> None:
        # Each thread has its own memo: passing a shared one's cache lines about costs more than it saves.
        # It is filled now, as a lazily zeroed page would fault twice: when it is read, and when written.
        memo = np.full(min(MAX_MEMO_ENTRIES, 4 << len(schedule).bit_length()), 0)
        keys = np.empty(game.longest + 1, np.int64)
        while (first := next(shares)) < len(schedule):
            part = slice(first, first + share)
            columns = schedule.first[part], schedule.second[part], schedule.opening[part], schedule.seed[part]
            game.run(
                play_games,
                start,
                lineup,
                columns,
                codes,
                float(noise),
                memo,
                keys,
                outcomes[part],
                moves[part],
            )

    if threads == 1:
        work(lineup)
    else:
        with ThreadPoolExecutor(threads - 1) as pool:
            helpers = [pool.submit(work, lineup.copy()) for _ in range(threads - 1)]
            work(lineup)
            for helper in helpers:
                helper.result()
    return outcomes
