"""Seconds from `start` to the first page, and to the first move of tic-tac-toe: python -m benchmarks.startup

Cold is an empty home and no compiled kernels (on Linux, where XDG_CACHE_HOME says where those are).
"""

import json
import tempfile
import time
from pathlib import Path

import httpx

from tests.support.servers import wait_for
from tests.support.stack import Stack
from tests.support.visitor import Visitor


def time_start(stack: Stack) -> dict[str, float]:
    with stack:
        began = time.monotonic()
        stack.start()
        httpx.get(stack.url).raise_for_status()
        page = time.monotonic() - began
        wait_for(
            lambda: "HX-Refresh" in httpx.get(f"{stack.url}/play/tic-tac-toe/opened/").headers, pause=0.3
        )
        bot = stack.query("SELECT min(id) FROM arena_bot WHERE game = 'tic-tac-toe' AND kind = 'shipped'")[0][
            0
        ]
        wait_for(Visitor(stack.url, bot, seed=0).step, pause=0)
        return {"page": round(page, 1), "move": round(time.monotonic() - began, 1)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        cold = time_start(Stack(Path(folder), XDG_CACHE_HOME=f"{folder}/cache"))
        warm = Stack(Path(folder))
        warm.run("compile").check_returncode()
        print(json.dumps({"cold": cold, "warm": time_start(warm)}))
