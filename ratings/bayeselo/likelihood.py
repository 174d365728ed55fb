"""The function that the fit maximises, and its derivatives.

For the ratings a draw acts as one win plus one loss, so each pair of players adds four terms of the form
`weight * log(logistic(SIDE * gap + MOVER * advantage - margin))`: one for each winner and each colour.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ratings.bayeselo.arrays import Floats, Integers, distinct, sums
from ratings.bayeselo.tallies import Tallies

#: For each term, +1 if its winner is the pair's lower-numbered player, and +1 if its winner moved first.
SIDE = np.array([1.0, -1.0, -1.0, 1.0])
MOVER = np.array([1.0, -1.0, 1.0, -1.0])

# Pairs are taken in blocks that stay in the processor's cache.
_BLOCK = 8192
# Wider gaps are certain wins to any precision, and their exponentials would overflow.
_MAX_GAP = 300.0


@dataclass(frozen=True)
class Point:
    """Ratings and both parameters, in natural units. `margin` is the drawelo."""

    strengths: Floats
    advantage: float
    margin: float

    @property
    def handicaps(self) -> Floats:
        return np.asarray(MOVER * self.advantage - self.margin)


class Slopes(NamedTuple):
    """Each pair's first and (negated) second derivatives, summed over its terms with the signs asked for."""

    first: Floats
    second: Floats


class Likelihood:
    """The games and the prior's virtual draws, with one entry for each unordered pair, `low < high`."""

    def __init__(self, tallies: Tallies, prior: float) -> None:
        self.players = len(tallies.names)
        low, high = np.minimum(tallies.first, tallies.second), np.maximum(tallies.first, tallies.second)
        keys, pair_of = distinct(low * self.players + high)
        self.low: Integers = keys // self.players
        self.high: Integers = keys - self.low * self.players
        self.pair_games = sums(pair_of, tallies.wins + tallies.draws + tallies.losses)
        self.games = self.per_player(self.pair_games, self.pair_games)

        share = prior / 4 / self.games
        virtual = self.pair_games * (share[self.low] + share[self.high])
        cells = pair_of + 2 * len(keys) * (tallies.first > tallies.second)
        weights = np.zeros(4 * len(keys))
        weights[cells] = tallies.wins + tallies.draws
        weights[cells + len(keys)] = tallies.losses + tallies.draws
        self.weights: Floats = weights.reshape(4, -1)
        self.weights += virtual
        self.draws = float(tallies.draws.sum() + 2 * virtual.sum())

    def per_player(self, for_low: Floats, for_high: Floats) -> Floats:
        return sums(self.low, for_low, self.players) + sums(self.high, for_high, self.players)

    def net(self, for_low: Floats) -> Floats:
        """Sums what each pair gives to its lower player and takes from its higher."""
        return self.per_player(for_low, -for_low)

    def gaps(self, strengths: Floats) -> Floats:
        return strengths[self.low] - strengths[self.high]

    def slopes(self, point: Point, first_signs: Floats, second_signs: Floats) -> Slopes:
        """One row of sums for each row of four signs."""
        gaps = self.gaps(point.strengths)
        first = np.empty((len(first_signs), len(gaps)))
        second = np.empty((len(second_signs), len(gaps)))
        for start in range(0, len(gaps), _BLOCK):
            block = slice(start, start + _BLOCK)
            odds = _odds(gaps[block], point.handicaps)
            upset = 1 / (1 + odds)
            terms = self.weights[:, block] * upset
            first[:, block] = first_signs @ terms
            terms *= odds
            terms *= upset
            second[:, block] = second_signs @ terms
        return Slopes(first, second)

    def by_pair(self, point: Point, gaps: Floats) -> Floats:
        """Each pair's log-likelihood at the given gaps, up to a constant."""
        values = np.empty(len(gaps))
        for start in range(0, len(gaps), _BLOCK):
            block = slice(start, start + _BLOCK)
            surprise = np.log(1 + _odds(-gaps[block], -point.handicaps))
            values[block] = -np.einsum("tp,tp->p", self.weights[:, block], surprise)
        return values


def _odds(gaps: Floats, handicaps: Floats) -> Floats:
    """The odds on each term's winner, with one exponential for all four."""
    odds = np.empty((4, len(gaps)))
    np.exp(gaps.clip(-_MAX_GAP, _MAX_GAP), out=odds[0])
    np.divide(1, odds[0], out=odds[1])
    odds[2], odds[3] = odds[1], odds[0]
    odds *= np.exp(handicaps)[:, None]
    return odds
