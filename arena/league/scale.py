"""The arithmetic of a game's rating scale: Bayeselo's model with advantage 0 and its default drawelo."""

from collections.abc import Iterable

import numpy as np

BEGINNER_ELO = 150.0
DRAWELO = 97.3
CONFIDENCE = 0.95
GRID_POINTS = 801
# How far past the weakest and strongest opponent a posterior is followed; it has all but vanished by then.
GRID_MARGIN = 2500.0


def rate_person(records: Iterable[tuple[float, int, int, int]]) -> tuple[float, float, float]:
    """Elo, plus and minus from rows of (opponent's Elo, wins, draws, losses), the opponents held fixed.

    The prior is one virtual draw with a beginner. The interval is read off the exact posterior, which is
    lopsided for someone who has only won or only lost.
    """
    opponents, wins, draws, losses = np.array([*records, (BEGINNER_ELO, 0, 1, 0)], dtype=float).T
    theta = 10 ** (DRAWELO / 400)
    scale = 4 * theta / (1 + theta) ** 2
    low, high = opponents.min() - GRID_MARGIN, opponents.max() + GRID_MARGIN
    grid = np.linspace(low, high, GRID_POINTS)
    gaps = (grid[:, None] - opponents) / scale
    k = np.log(10) / 400
    log_posterior = -np.logaddexp(0, k * (DRAWELO - gaps)) @ (wins + draws)
    log_posterior -= np.logaddexp(0, k * (DRAWELO + gaps)) @ (losses + draws)
    weights = np.exp(log_posterior - log_posterior.max())
    cumulative = (np.cumsum(weights) - weights / 2) / weights.sum()
    lower, upper = np.interp([(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], cumulative, grid)
    elo = float(np.interp(0, -np.gradient(log_posterior), grid))
    return elo, float(upper - elo), float(elo - lower)
