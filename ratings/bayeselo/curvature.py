"""Linear systems in the likelihood's curvature, which is a weighted graph Laplacian.

Long thin pools (a ladder, a run's generations) defeat iterative solvers but have a narrow band once
reordered. Well-mixed pools have no band, and conjugate gradients solve them in a few steps. Those are
preconditioned by a thin band, which takes care of any ladder that hangs from such a pool.
"""

import numpy as np
from scipy.linalg import cho_solve_banded, cholesky_banded
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import LinearOperator, cg

from ratings.bayeselo.arrays import Floats
from ratings.bayeselo.pool import Pool

# The most multiplications, players * bandwidth ** 2, that factorising the whole band may cost.
_BAND_BUDGET = 3e8
_THIN_BAND = 24


class Solver:
    """Solves `curvature @ x = b` for the players that the pool leaves free. Held players get zero."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._free = ~pool.held
        low, high = pool.likelihood.low, pool.likelihood.high
        widest = (_BAND_BUDGET / pool.size) ** 0.5
        free_pairs = self._free[low] & self._free[high]
        self._order = np.arange(pool.size)
        # With more pairs than the band has places, the pool is well mixed and reordering would gain nothing.
        if free_pairs.sum() <= widest * pool.size:
            links = pool.matrix(free_pairs.astype(float))
            self._order = reverse_cuthill_mckee(links + links.T, symmetric_mode=True)
        self._place = np.argsort(self._order)
        offsets = np.abs(self._place[low] - self._place[high])
        self._band_is_whole = offsets.max(initial=0, where=free_pairs) <= widest
        self._pairs = np.flatnonzero(free_pairs & (self._band_is_whole | (offsets <= _THIN_BAND)))
        self._offsets = offsets[self._pairs]
        self._columns = np.minimum(self._place[low[self._pairs]], self._place[high[self._pairs]])

    def solve(self, stiffness: Floats, right_sides: Floats, tolerance: float = 1e-7) -> Floats:
        """`stiffness` is each pair's curvature. Each row of `right_sides` gives a row of the answer."""
        diagonal = np.where(self._free, self._pool.likelihood.per_player(stiffness, stiffness), 1.0)
        right_sides = right_sides * self._free
        band = np.zeros((self._offsets.max(initial=0) + 1, self._pool.size))
        # The nudge keeps rounding from making a barely connected pool singular.
        band[0] = diagonal[self._order] * (1 + 1e-14)
        band[self._offsets, self._columns] = -stiffness[self._pairs]
        factor = cholesky_banded(band, lower=True)

        def solve_band(sides: Floats) -> Floats:
            solved = cho_solve_banded((factor, True), sides[self._order], check_finite=False)
            return np.asarray(solved[self._place])

        if self._band_is_whole:
            return solve_band(right_sides.T).T
        upper = self._pool.matrix(stiffness)
        lower = upper.T
        curvature = LinearOperator(
            upper.shape, lambda x: self._free * (diagonal * x - upper @ x - lower @ x), dtype=float
        )
        guess = LinearOperator(upper.shape, solve_band, dtype=float)
        return np.array([cg(curvature, side, rtol=tolerance, M=guess)[0] for side in right_sides])
