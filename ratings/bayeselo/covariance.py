"""How the ratings vary together: the inverse of the likelihood's curvature, in natural units."""

from functools import cached_property

import numpy as np
from scipy.linalg import LinAlgError, cholesky
from scipy.linalg.lapack import dtrtri

from ratings.bayeselo.arrays import Floats, Integers
from ratings.bayeselo.curvature import Solver
from ratings.bayeselo.pool import Pool
from ratings.errors import InputError

#: The largest group whose curvature is inverted whole: 200 MB and a few seconds.
MAX_INVERTED = 5000


class Covariance:
    """Relative to the anchors in their group, and to the mean in any other."""

    def __init__(self, pool: Pool, stiffness: Floats) -> None:
        self._pool = pool
        self._stiffness = stiffness
        self.diagonal = pool.likelihood.per_player(stiffness, stiffness)
        self._last_root: tuple[int, Floats, float] | None = None

    def variances(self) -> Floats:
        variances = np.zeros(self._pool.size)
        for group, members in enumerate(self._members):
            if len(members):
                root, excess = self._root(group)
                variances[members] = np.einsum("ij,ij->j", root, root) - excess
        return variances

    def among(self, players: Integers) -> Floats:
        """The covariance of some players. Entries across groups are zero."""
        pool = self._pool
        covariance = np.zeros((len(players), len(players)))
        groups = np.where(pool.anchored[players], -1, pool.group[players])
        for group in np.unique(groups[groups >= 0]):
            places = np.flatnonzero(groups == group)
            if len(self._members[group]) > MAX_INVERTED:
                block = self._solved(players[places])
            else:
                root, excess = self._root(group)
                columns = root[:, self._place[players[places]]]
                block = columns.T @ columns - excess
            covariance[np.ix_(places, places)] = block
        return covariance

    def _root(self, group: int) -> tuple[Floats, float]:
        """R and c such that the group's covariance is R'R - c. Only the latest is kept, to bound memory."""
        if self._last_root is None or self._last_root[0] != group:
            self._last_root = (group, *self._invert(group))
        return self._last_root[1:]

    def _invert(self, group: int) -> tuple[Floats, float]:
        members, pairs, likelihood = self._members[group], self._pairs[group], self._pool.likelihood
        size = len(members)
        # A floating group's curvature is singular along its mean. Adding a constant to every entry
        # mends that, and adds a known constant to every entry of the inverse.
        lift = self.diagonal[members].mean() / size if self._pool.floating[members[0]] else 0.0
        matrix = np.full((size, size), lift, order="F")
        rows, columns = self._place[likelihood.high[pairs]], self._place[likelihood.low[pairs]]
        matrix[rows, columns] = lift - self._stiffness[pairs]
        np.fill_diagonal(matrix, lift + self.diagonal[members])
        try:
            factor = cholesky(matrix, lower=True, overwrite_a=True, check_finite=False)
        except LinAlgError:
            raise InputError(
                "the games link the players too weakly for intervals; use a larger prior"
            ) from None
        root, _ = dtrtri(factor, lower=True, overwrite_c=True)
        return root, 1 / (lift * size**2) if lift else 0.0

    def _solved(self, players: Integers) -> Floats:
        """One sparse solve for each player, for a few players of a group too large to invert."""
        pool = self._pool
        solver = Solver(pool)
        rows = []
        for some in np.array_split(players, len(players) // 100 + 1):
            pushes = np.array(
                [pool.centred((np.arange(pool.size) == player).astype(float)) for player in some]
            )
            rows += [pool.centred(moved)[players] for moved in solver.solve(self._stiffness, pushes)]
        return np.array(rows)

    @cached_property
    def _members(self) -> list[Integers]:
        return self._by_group(np.flatnonzero(~self._pool.anchored), self._pool.group)

    @cached_property
    def _pairs(self) -> list[Integers]:
        pool, low, high = self._pool, self._pool.likelihood.low, self._pool.likelihood.high
        return self._by_group(np.flatnonzero(~pool.anchored[low] & ~pool.anchored[high]), pool.group[low])

    @cached_property
    def _place(self) -> Integers:
        place = np.zeros(self._pool.size, np.int64)
        for members in self._members:
            place[members] = np.arange(len(members))
        return place

    def _by_group(self, items: Integers, group_of: Integers) -> list[Integers]:
        groups = group_of[items]
        ends = np.cumsum(np.bincount(groups, minlength=len(self._pool.group_sizes)))
        return np.split(items[np.argsort(groups, kind="stable")], ends[:-1])
