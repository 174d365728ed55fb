"""Asymmetric intervals from the shape of a likelihood, as in Bayeselo's `exactdist`.

Bayeselo evaluates 1,001 fixed points between -1500 and 1500, which cuts off ratings near or past those ends.
A log-likelihood is smooth and concave, so we find where each side has died away and interpolate a few points.
"""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev

from ratings.bayeselo.arrays import Floats
from ratings.bayeselo.likelihood import Point
from ratings.bayeselo.pool import Pool

_NODES = np.asarray(chebyshev.chebpts2(17))
_GRID = np.linspace(-1, 1, 257)
_NODES_TO_GRID = chebyshev.chebvander(_GRID, len(_NODES) - 1) @ np.linalg.inv(
    chebyshev.chebvander(_NODES, len(_NODES) - 1)
)
_MAX_WIDENINGS = 20


def exact_widths(pool: Pool, point: Point, deviations: Floats, confidence: float) -> tuple[Floats, Floats]:
    """Each player's plus and minus, from its own games with its opponents' gaps to each other held."""
    likelihood = pool.likelihood
    gaps = likelihood.gaps(point.strengths)

    def own_games(shifts: Floats) -> Floats:
        return likelihood.per_player(
            likelihood.by_pair(point, gaps + shifts[likelihood.low]),
            likelihood.by_pair(point, gaps - shifts[likelihood.high]),
        )

    plus, minus = quantile_widths(own_games, deviations, confidence)
    # Where the mean is held, the others move the opposite way and supply part of each gap.
    own_part = 1 - pool.floating / pool.group_sizes[pool.group]
    return plus * own_part, minus * own_part


def quantile_widths(
    log_density: Callable[[Floats], Floats], deviations: Floats, confidence: float
) -> tuple[Floats, Floats]:
    """Distances from the mode up and down to the central interval's ends, for several densities at once."""
    tail = (1 - confidence) / 2
    peak = log_density(np.zeros_like(deviations))
    negligible = 9 - np.log(tail)
    sides = []
    for direction in (-1, 1):
        reach = direction * np.minimum(6 * deviations, 4.0)
        for _ in range(_MAX_WIDENINGS):
            alive = peak - log_density(reach) < negligible
            if not alive.any():
                break
            reach[alive] *= 1.5
        at_nodes = np.array([log_density(reach * (node + 1) / 2) - peak for node in _NODES])
        density = np.exp(np.minimum(_NODES_TO_GRID @ at_nodes, 0))
        sides.append((np.outer((_GRID + 1) / 2, reach)[::direction], density[::direction]))
    shifts, density = (np.vstack(halves) for halves in zip(*sides, strict=True))
    slices = np.diff(shifts, axis=0) * (density[1:] + density[:-1])
    below = np.vstack([np.zeros_like(peak), np.cumsum(slices, axis=0)])
    ends = np.array(
        [np.interp([tail, 1 - tail], mass / mass[-1], at) for mass, at in zip(below.T, shifts.T, strict=True)]
    )
    return np.maximum(ends[:, 1], 0), np.maximum(-ends[:, 0], 0)
