"""Who can be compared with whom."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ratings.bayeselo.arrays import Flags, Floats, Integers
from ratings.bayeselo.likelihood import SIDE, Likelihood
from ratings.errors import InputError


class Pool:
    """The players, in groups that games connect. All anchors share one scale, and so one group."""

    def __init__(self, names: Sequence[str], likelihood: Likelihood, anchors: Mapping[int, float]) -> None:
        self.names = names
        self.likelihood = likelihood
        self.size = len(names)
        self.anchored: Flags = np.zeros(self.size, bool)
        self.anchored[list(anchors)] = True
        self.anchor_elos = np.array([anchors[player] for player in sorted(anchors)], float)
        self._row_starts = np.searchsorted(likelihood.low, np.arange(self.size + 1)).astype(np.int32)
        self._columns = likelihood.high.astype(np.int32)

        _, labels = connected_components(self.matrix(likelihood.pair_games), directed=False)
        labels[np.isin(labels, labels[self.anchored])] = -1
        _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        largest_first = np.argsort(-sizes, kind="stable")
        self.group: Integers = np.argsort(largest_first)[labels]
        self.group_sizes: Integers = sizes[largest_first]
        #: Players whose group has no anchor, and so is placed by its mean.
        self.floating: Flags = ~np.isin(self.group, self.group[self.anchored])

        # Only differences matter, so the fit also holds each floating group's busiest player still.
        by_games = np.lexsort((-likelihood.games, self.group))
        busiest = by_games[np.cumsum(self.group_sizes) - self.group_sizes]
        self.held: Flags = self.anchored.copy()
        self.held[busiest[self.floating[busiest]]] = True

    def matrix(self, values: Floats) -> csr_array:
        """An upper-triangular matrix with one value for each pair."""
        return csr_array((values, self._columns, self._row_starts), shape=(self.size, self.size))

    def centred(self, strengths: Floats) -> Floats:
        means = np.bincount(self.group, strengths) / self.group_sizes
        return np.asarray(strengths - self.floating * means[self.group])

    def check_bounded(self) -> None:
        """Without a prior, ratings are finite only if points flow both ways across every cut (Ford, 1957)."""
        likelihood = self.likelihood
        node = np.arange(self.size)
        node[self.anchored] = np.argmax(self.anchored)
        low, high = node[likelihood.low], node[likelihood.high]
        low_scored, high_scored = ((side * SIDE > 0) @ likelihood.weights > 0 for side in (1, -1))
        winners = np.concatenate([low[low_scored], high[high_scored]])
        losers = np.concatenate([high[low_scored], low[high_scored]])
        graph = csr_array((np.ones(len(winners)), (winners, losers)), shape=(self.size, self.size))
        _, circle = connected_components(graph, connection="strong")
        one_way = np.flatnonzero(circle[low] != circle[high])
        if len(one_way):
            pair = one_way[0]
            winner, loser = self.names[likelihood.low[pair]], self.names[likelihood.high[pair]]
            if high_scored[pair]:
                winner, loser = loser, winner
            raise InputError(
                f"with prior 0 the ratings are infinite: {winner!r} won every game against {loser!r}, "
                "and no other result limits the gap; use a prior above 0"
            )
