"""Times `rate`, start-up included, beside a plain Python loop over the same file.

python -m benchmarks.rating_speed [CASE...]
"""

import sys
import tempfile
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks import meter
from benchmarks.made_up_games import MOVES, as_csv, as_pgn, ladder, mixed

RANDOM = np.random.default_rng()
BASELINE = """
import sys
from collections import defaultdict
def count(path):
    seen = defaultdict(int)
    for line in open(path):
        seen[line] += 1
count(sys.argv[1])
"""
CASES: dict[str, tuple[Callable[[], Iterator[str]], list[str]]] = {
    "million": (lambda: as_pgn(mixed(2000, 1_000_000, RANDOM)), []),
    "million-csv": (lambda: as_csv(mixed(2000, 1_000_000, RANDOM)), []),
    "million-exactdist": (lambda: as_pgn(mixed(2000, 1_000_000, RANDOM)), ["--intervals", "exactdist"]),
    "moves": (lambda: as_pgn(mixed(100, 50_000, RANDOM), MOVES), []),
    "ladder": (lambda: as_pgn(ladder(1000, 100_000, RANDOM)), []),
    "sparse": (lambda: as_pgn(mixed(10_000, 1_000_000, RANDOM)), []),
    "small": (lambda: as_pgn(mixed(10, 100, RANDOM)), []),
}


def main() -> None:
    print(f"{'case':18} {'file MB':>8} {'rate s':>7} {'loop s':>7} {'ratio':>6} {'peak MB':>8}")
    for case in sys.argv[1:] or CASES:
        lines, options = CASES[case]
        with tempfile.NamedTemporaryFile("w") as file:
            file.writelines(lines())
            file.flush()
            rounds = [
                (
                    *meter.evoarena("rate", file.name, "--json", *options)[:2],
                    meter.python("-c", BASELINE, file.name)[0],
                )
                for _ in range(3)
            ]
            seconds, peak, loop = np.median(rounds, axis=0)
            size = file.tell() / 1e6
        print(f"{case:18} {size:8.0f} {seconds:7.2f} {loop:7.2f} {seconds / loop:6.1f} {peak:8.0f}")


if __name__ == "__main__":
    main()
