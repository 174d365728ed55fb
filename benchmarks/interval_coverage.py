"""How often 95% intervals cover the true rating, in tournaments simulated from the model.

python -m benchmarks.interval_coverage [TOURNAMENTS]
"""

import sys
from itertools import permutations
from typing import get_args

import numpy as np

from benchmarks.made_up_games import simulate
from ratings.bayeselo import Options, Tallies, rate
from ratings.bayeselo.options import Intervals

ROUND_ROBIN = list(permutations(range(10), 2))
STAR = [pair for pair in permutations(range(21), 2) if 0 in pair]
LADDER = [(one, other) for one, other in permutations(range(40), 2) if abs(one - other) <= 2]

# Ordered pairs, games for each, the spread of the true ratings, and their rise from one player to the next.
DESIGNS = {
    "match, 100 games": ([(0, 1), (1, 0)], 50, 100, 0),
    "round robin of 10, 2 games a pair": (ROUND_ROBIN, 1, 100, 0),
    "round robin of 10, 20 games a pair": (ROUND_ROBIN, 10, 100, 0),
    "star of 20, 10 games each": (STAR, 5, 100, 0),
    "ladder of 40, 20 games a pair": (LADDER, 10, 20, 20),
}


def main() -> None:
    tournaments = int(sys.argv[1]) if len(sys.argv) > 1 else 500
    random = np.random.default_rng(1)
    print(f"{'design':36}", *(f"{kind:>10}" for kind in get_args(Intervals)))
    for design, (pairs, games, spread, rise) in DESIGNS.items():
        first, second = np.repeat(pairs, games, axis=0).T
        names = [str(player) for player in range(first.max() + 1)]
        covered: dict[Intervals, list[bool]] = {kind: [] for kind in get_args(Intervals)}
        for _ in range(tournaments):
            truth = random.normal(rise * np.arange(len(names)), spread)
            truth -= truth.mean()
            tallies = Tallies.from_outcomes(names, *simulate(truth, first, second, random))
            for kind, hits in covered.items():
                for player in rate(tallies, Options(intervals=kind)).players:
                    hits.append(-player.minus <= truth[int(player.name)] - player.elo <= player.plus)
        print(f"{design:36}", *(f"{np.mean(hits):10.1%}" for hits in covered.values()))


if __name__ == "__main__":
    main()
