"""How soon the command line answers, and the site. Cold is an empty home and no compiled kernels."""

from statistics import median
from time import monotonic

import httpx

from benchmarks import meter
from benchmarks.features.bench import Bench
from benchmarks.features.report import Findings, Goal, Reading
from tests.support.servers import wait_for
from tests.support.stack import Stack
from tests.support.visitor import Visitor

HELP = Goal("`--help`, against `import numpy`", 5, unit="x")
WARM = Goal("Warm start", 3, unit=" s")
COLD = Goal("Cold start", 5, unit=" s")
COLD_MOVE = Goal("Cold start, to a move of tic-tac-toe", 20, unit=" s")
FIRST_BOT = "SELECT min(id) FROM arena_bot WHERE game = 'tic-tac-toe' AND kind = 'shipped'"


def measure(bench: Bench) -> Findings:
    ratios = [bench.command("--help").seconds / meter.python("-c", "import numpy").seconds for _ in range(5)]
    yield Reading(HELP, "median", median(ratios))
    folder = bench.path()
    page, move = _start(Stack(folder, XDG_CACHE_HOME=str(folder / "cache")))
    yield from (Reading(COLD, "first page", page), Reading(COLD_MOVE, "first move", move))
    yield Reading(WARM, "first page", _start(Stack(folder))[0])


def _start(stack: Stack) -> tuple[float, float]:
    """Seconds to the first page, and to the first move."""
    with stack, httpx.Client(base_url=stack.url, trust_env=False) as client:
        began = monotonic()
        stack.start()
        client.get("/").raise_for_status()
        page = monotonic() - began
        wait_for(lambda: "HX-Refresh" in client.get("/play/tic-tac-toe/opened/").headers, pause=0.3)
        wait_for(Visitor(stack.url, stack.query(FIRST_BOT)[0][0], seed=0).step, pause=0)
        return page, monotonic() - began
