"""Rating one player against opponents whose ratings are held fixed."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ratings.bayeselo.arrays import Floats
from ratings.bayeselo.model import DEFAULT_DRAWELO, ELO_PER_UNIT, Model
from ratings.bayeselo.profile import quantile_widths


class Record(NamedTuple):
    """The player's results against one opponent, over both colours."""

    opponent_elo: float
    wins: int
    draws: int
    losses: int


class Estimate(NamedTuple):
    elo: float
    plus: float
    minus: float
    #: The standard deviation, for `chance_stronger`.
    deviation: float


def rate_against_fixed(
    records: Iterable[tuple[float, float, float, float]],
    beginner_elo: float,
    *,
    drawelo: float = DEFAULT_DRAWELO,
    confidence: float = 0.95,
) -> Estimate:
    """The prior is one virtual draw with a beginner, and colours are taken to be balanced.

    Bayeselo's prior draws a player towards its opponents, so one loss to a champion would rate it
    nearly a champion. The interval follows the likelihood's shape: straight wins leave it open above.
    """
    unit, margin = Model(0, drawelo).unit, drawelo / ELO_PER_UNIT
    elos, wins, draws, losses = np.array([*records, Record(beginner_elo, 0, 1, 0)], float).T
    # Each term is weight * log(logistic(side * (strength - centre))).
    weights = np.concatenate([wins + draws, losses + draws])
    sides = np.repeat([1.0, -1.0], len(elos))
    centres = np.tile(elos / unit, 2) + sides * margin

    def log_likelihood(strength: Floats) -> Floats:
        return np.asarray(-np.logaddexp(0, sides * (centres - strength[:, None])) @ weights)

    strength, curvature = beginner_elo / unit, 1.0
    for _ in range(200):
        upsets = np.exp(-np.logaddexp(0, sides * (strength - centres)))
        curvature = max(weights @ (upsets * (1 - upsets)), 1e-12)
        step = weights @ (sides * upsets) / curvature
        if abs(step) < 1e-8:
            break
        strength += math.copysign(math.log1p(abs(step)), step)
    deviation = curvature**-0.5
    plus, minus = quantile_widths(
        lambda shift: log_likelihood(strength + shift), np.array([deviation]), confidence
    )
    return Estimate(*(float(unit * value) for value in (strength, plus[0], minus[0], deviation)))
