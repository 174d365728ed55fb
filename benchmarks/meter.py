"""The time and peak memory of a function, a command, or a server while it answers. For Linux."""

import multiprocessing
import re
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from tests.support import CHECKOUT

# A child inherits its parent's peak memory, so a small process stands between.
_BETWEEN = """
import resource, subprocess, sys, time
started = time.perf_counter()
done = subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.PIPE, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, flush=True)
sys.stdout.buffer.write(done.stdout)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str = ""


def watch(action: Callable[[], object], pids: Sequence[int | str] = ("self",)) -> Cost:
    """The memory is that of the largest of these processes while the action lasts."""
    for pid in pids:
        Path(f"/proc/{pid}/clear_refs").write_text("5")
    started = perf_counter()
    action()
    seconds = perf_counter() - started
    peaks = (re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()) for pid in pids)
    return Cost(seconds, max(int(kilobytes) for (kilobytes,) in peaks) / 1024)


def call(action: Callable[[], object]) -> Cost:
    """In a copy of this process, so that one measurement's memory does not count in the next."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(watch(action)))
    child.start()
    sender.close()
    cost: Cost = receiver.recv()
    child.join()
    return cost


def python(*arguments: object, environment: Mapping[str, str] | None = None, text: str = "") -> Cost:
    """A new Python process, from its start to its exit, with `text` as its input."""
    command = [sys.executable, "-c", _BETWEEN, *map(str, arguments)]
    done = subprocess.run(command, input=text, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
    usage, _, output = done.stdout.partition("\n")
    seconds, kilobytes = map(float, usage.split())
    return Cost(seconds, kilobytes / 1024, output)


def evoarena(*arguments: object, environment: Mapping[str, str] | None = None, text: str = "") -> Cost:
    return python(CHECKOUT / "manage.py", *arguments, environment=environment, text=text)
