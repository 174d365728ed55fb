"""Linear systems in the likelihood's curvature, which is a weighted graph Laplacian.

Long thin pools (a ladder, a run's generations) defeat iterative solvers but have a narrow band once
reordered. Well-mixed pools have no band, and conjugate gradients solve them in a few steps.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import solveh_banded
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import LinearOperator, cg

from ratings.bayeselo.arrays import Floats, Integers
from ratings.bayeselo.pool import Pool

# The most multiplications, players * bandwidth ** 2, that a banded factorisation may cost.
_BAND_BUDGET = 3e8


class Solver:
    """Solves `curvature @ x = b` for the players that the pool leaves free. Held players get zero."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._free = ~pool.held

    def solve(self, stiffness: Floats, right_sides: Floats, tolerance: float = 1e-10) -> Floats:
        """`stiffness` is each pair's curvature. Each row of `right_sides` gives a row of the answer."""
        diagonal = np.where(self._free, self._pool.likelihood.per_player(stiffness, stiffness), 1.0)
        right_sides = right_sides * self._free
        if self._band is None:
            return self._iterate(stiffness, diagonal, right_sides, tolerance)
        order, pairs, offsets, columns = self._band
        band = np.zeros((offsets.max(initial=0) + 1, self._pool.size))
        # The nudge keeps rounding from making a barely connected pool singular.
        band[0] = diagonal[order] * (1 + 1e-14)
        band[offsets, columns] = -stiffness[pairs]
        solutions = np.empty_like(right_sides)
        solutions[:, order] = solveh_banded(band, right_sides[:, order].T, lower=True).T
        return solutions

    @cached_property
    def _band(self) -> tuple[Integers, Integers, Integers, Integers] | None:
        """An order of the players, the free pairs and their places in the band; None if it is too wide."""
        pool, low, high = self._pool, self._pool.likelihood.low, self._pool.likelihood.high
        widest = (_BAND_BUDGET / pool.size) ** 0.5
        free_pairs = self._free[low] & self._free[high]
        if free_pairs.sum() > widest * pool.size:
            return None
        links = pool.matrix(free_pairs.astype(float))
        order = reverse_cuthill_mckee(links + links.T, symmetric_mode=True)
        place = np.argsort(order)
        pairs = np.flatnonzero(free_pairs)
        one, other = place[low[pairs]], place[high[pairs]]
        offsets = np.abs(one - other)
        return None if offsets.max(initial=0) > widest else (order, pairs, offsets, np.minimum(one, other))

    def _iterate(self, stiffness: Floats, diagonal: Floats, right_sides: Floats, tolerance: float) -> Floats:
        upper = self._pool.matrix(stiffness)
        lower = upper.T
        curvature = LinearOperator(
            upper.shape, lambda x: self._free * (diagonal * x - upper @ x - lower @ x), dtype=float
        )
        jacobi = LinearOperator(upper.shape, lambda x: x / diagonal, dtype=float)
        return np.array([cg(curvature, side, rtol=tolerance, M=jacobi)[0] for side in right_sides])
