"""Times `rate`, start-up included, beside a plain Python loop over the same file.

python -m benchmarks.rating_speed [CASE...]
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ratings.bayeselo import Model
from ratings.bayeselo.arrays import Floats, Integers
from ratings.bayeselo.model import ELO_PER_UNIT

MANAGE = Path(__file__).parent.parent / "manage.py"
BASELINE = """
import sys
from collections import defaultdict
def count(path):
    seen = defaultdict(int)
    for line in open(path):
        seen[line] += 1
count(sys.argv[1])
"""
# A child inherits its parent's peak memory, so a small process stands between.
METER = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], capture_output=True, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""
RESULTS = {1: "1-0", 0: "1/2-1/2", -1: "0-1"}
MOVES = "".join(f"{move}. Nf3 {{+0.31/18 1.2s}} Nf6 {{-0.27/19 0.9s}}\n" for move in range(1, 61))


class Games(NamedTuple):
    first: Integers
    second: Integers
    outcomes: Integers


def simulate(elos: Floats, first: Integers, second: Integers, random: np.random.Generator) -> Games:
    """Games drawn from Bayeselo's own model, with its default parameters."""
    model = Model()
    lead = (elos[first] - elos[second]) / model.unit + model.advantage / ELO_PER_UNIT
    performance, margin = lead + random.logistic(size=len(lead)), model.drawelo / ELO_PER_UNIT
    return Games(first, second, (performance > margin).astype(np.int64) - (performance < -margin))


def mixed(players: int, games: int) -> Games:
    random = np.random.default_rng(1)
    first = random.integers(players, size=games)
    second = (first + random.integers(1, players, size=games)) % players
    return simulate(random.normal(0, 200, players), first, second, random)


def ladder(players: int, games: int) -> Games:
    random = np.random.default_rng(1)
    lower = random.integers(players - 2, size=games)
    first, second = random.permuted([lower, lower + random.integers(1, 3, size=games)], axis=0)
    return simulate(np.arange(0, 10 * players, 10, dtype=np.float64), first, second, random)


def as_pgn(games: Games, moves: str = "") -> Iterator[str]:
    for first, second, outcome in zip(*(column.tolist() for column in games), strict=True):
        yield (
            f'[Event "?"]\n[Site "?"]\n[Date "?"]\n[Round "?"]\n'
            f'[White "P{first:04}"]\n[Black "P{second:04}"]\n'
            f'[Result "{RESULTS[outcome]}"]\n\n{moves}{RESULTS[outcome]}\n\n'
        )


def as_csv(games: Games) -> Iterator[str]:
    yield "white,black,result\n"
    for first, second, outcome in zip(*(column.tolist() for column in games), strict=True):
        yield f"P{first:04},P{second:04},{RESULTS[outcome]}\n"


CASES: dict[str, tuple[Callable[[], Iterator[str]], list[str]]] = {
    "million": (lambda: as_pgn(mixed(2000, 1_000_000)), []),
    "million-csv": (lambda: as_csv(mixed(2000, 1_000_000)), []),
    "million-exactdist": (lambda: as_pgn(mixed(2000, 1_000_000)), ["--intervals", "exactdist"]),
    "moves": (lambda: as_pgn(mixed(100, 50_000), MOVES), []),
    "ladder": (lambda: as_pgn(ladder(1000, 100_000)), []),
    "sparse": (lambda: as_pgn(mixed(10_000, 1_000_000)), []),
    "small": (lambda: as_pgn(mixed(10, 100)), []),
}


def measure(*arguments: str | Path) -> tuple[float, float]:
    """One Python process's CPU seconds and peak megabytes."""
    seconds, kilobytes = subprocess.check_output([sys.executable, "-c", METER, *arguments]).split()
    return float(seconds), float(kilobytes) / 1024


def main() -> None:
    print(f"{'case':18} {'file MB':>8} {'rate s':>7} {'loop s':>7} {'ratio':>6} {'peak MB':>8}")
    for case in sys.argv[1:] or CASES:
        lines, options = CASES[case]
        with tempfile.NamedTemporaryFile("w") as file:
            file.writelines(lines())
            file.flush()
            rounds = [
                (
                    *measure(MANAGE, "rate", file.name, "--json", *options),
                    measure("-c", BASELINE, file.name)[0],
                )
                for _ in range(3)
            ]
            seconds, peak, loop = np.median(rounds, axis=0)
            size = file.tell() / 1e6
        print(f"{case:18} {size:8.0f} {seconds:7.2f} {loop:7.2f} {seconds / loop:6.1f} {peak:8.0f}")


if __name__ == "__main__":
    main()
