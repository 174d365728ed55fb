"""Results of games between players of known strength, as files to rate."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ratings.bayeselo import Model
from ratings.bayeselo.arrays import Floats, Integers
from ratings.bayeselo.model import ELO_PER_UNIT

RESULTS = {1: "1-0", 0: "1/2-1/2", -1: "0-1"}
MOVES = "".join(f"{move}. Nf3 {{+0.31/18 1.2s}} Nf6 {{-0.27/19 0.9s}}\n" for move in range(1, 61))


class Games(NamedTuple):
    first: Integers
    second: Integers
    outcomes: Integers


def simulate(elos: Floats, first: Integers, second: Integers, random: np.random.Generator) -> Games:
    """Games drawn from Bayeselo's own model, with its default parameters."""
    model = Model()
    lead = (elos[first] - elos[second]) / model.unit + model.advantage / ELO_PER_UNIT
    performance, margin = lead + random.logistic(size=len(lead)), model.drawelo / ELO_PER_UNIT
    return Games(first, second, (performance > margin).astype(np.int64) - (performance < -margin))


def mixed(players: int, games: int, random: np.random.Generator) -> Games:
    first = random.integers(players, size=games)
    second = (first + random.integers(1, players, size=games)) % players
    return simulate(random.normal(0, 200, players), first, second, random)


def ladder(players: int, games: int, random: np.random.Generator) -> Games:
    lower = random.integers(players - 2, size=games)
    first, second = random.permuted([lower, lower + random.integers(1, 3, size=games)], axis=0)
    return simulate(np.arange(0, 10 * players, 10, dtype=np.float64), first, second, random)


def as_pgn(games: Games, moves: str = "") -> Iterator[str]:
    for first, second, outcome in zip(*(column.tolist() for column in games), strict=True):
        yield (
            f'[Event "?"]\n[Site "?"]\n[Date "?"]\n[Round "?"]\n'
            f'[White "P{first:04}"]\n[Black "P{second:04}"]\n'
            f'[Result "{RESULTS[outcome]}"]\n\n{moves}{RESULTS[outcome]}\n\n'
        )


def as_csv(games: Games) -> Iterator[str]:
    yield "white,black,result\n"
    for first, second, outcome in zip(*(column.tolist() for column in games), strict=True):
        yield f"P{first:04},P{second:04},{RESULTS[outcome]}\n"
