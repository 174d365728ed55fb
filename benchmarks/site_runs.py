"""Runs on the site: through the workers against the foreground, and a run's page after 100,000 generations.

python -m benchmarks.site_runs workers [PRESET] [--set KEY=VALUE]... [--repeats 3]
python -m benchmarks.site_runs page
"""

import json
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import click
import httpx

from tests.support.servers import wait_for
from tests.support.stack import Stack

LAUNCH = """
from evolution import runs
from evolution.recipes import load_recipe, parse_assignments
print(runs.launch(load_recipe({preset!r}).changed(parse_assignments({assignments!r})), public=True).pk)
"""
ON_THE_CLOCK = """
from evolution.models import Run
run = Run.objects.get(pk={pk})
print((run.finished_at - run.created_at).total_seconds())
"""
# A real run's rows, repeated: breeding that many generations would only make the benchmark slow.
LENGTHEN = """
import numpy as np
from evolution.history import RUNNING_TOTALS, History
from evolution.models import HistoryChunk, Run, Snapshot
run = Run.objects.get(pk={pk})
real = run.history()
counted = [name.startswith((*RUNNING_TOTALS, "generation", "evaluations", "games")) for name in real.names]
step = np.where(counted, real.table[-1], 0)
parts = [History(real.names, real.table + lap * step) for lap in range({generations} // len(real))]
run.chunks.all().delete()
HistoryChunk.objects.bulk_create(
    HistoryChunk(run=run, generation=part["generation"][-1], content=part.to_bytes()) for part in parts
)
Snapshot.objects.filter(run=run).update(overview=History.joined(parts).thinned().to_bytes())
Run.objects.filter(pk=run.pk).update(generation={generations})
"""


@contextmanager
def running_site(workers: int) -> Iterator[Stack]:
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        stack.run("compile")
        stack.start("--workers", workers)
        wait_until_idle(stack)
        yield stack


def wait_until_idle(stack: Stack) -> None:
    active = "SELECT 1 FROM arena_jobrecord WHERE status IN ('queued', 'running')"
    wait_for(lambda: not stack.query(active), seconds=3600, pause=0.5)


def run_to_end(stack: Stack, preset: str, assignments: list[str]) -> int:
    pk = int(stack.python(LAUNCH.format(preset=preset, assignments=assignments)))
    wait_until_idle(stack)
    return pk


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("preset", default="tic-tac-toe-paper")
@click.option("--set", "assignments", multiple=True)
@click.option("--repeats", default=3)
@click.option("--workers", "count", default=1)
def workers(preset: str, assignments: tuple[str, ...], repeats: int, count: int) -> None:
    """From launch to done, with the rating of its bots on the way, against `evolve` on one thread."""
    with running_site(count) as stack:
        run_to_end(stack, preset, [*assignments, "generations=2"])  # Workers load their kernels once.
        for seed in range(repeats):
            settings = [*assignments, f"seed={seed}"]
            options = [f"--set={setting}" for setting in settings]
            started = perf_counter()
            evolving = json.loads(stack.run("evolve", preset, "--threads=1", "--json", *options).stdout)[
                "seconds"
            ]
            command = perf_counter() - started
            site = stack.python(ON_THE_CLOCK.format(pk=run_to_end(stack, preset, settings)))
            print(
                f"seed {seed}: command {command:.1f} s (evolving {evolving:.1f} s), workers {site:.1f} s"
                f" = {site / command:.2f}x the command, {site / evolving:.2f}x its evolving"
            )


@main.command()
def page() -> None:
    """The page, a live update of every panel, and the CSV, at two lengths of run."""
    with running_site(1) as stack, httpx.Client(base_url=stack.url, timeout=60, trust_env=False) as client:
        pk = run_to_end(stack, "tic-tac-toe-paper", ["generations=200"])
        for generations in (1000, 100_000):
            stack.python(LENGTHEN.format(pk=pk, generations=generations))
            for path, repeats in (("", 15), ("live/", 15), ("history.csv", 1)):
                responses = [client.get(f"/runs/{pk}/{path}").raise_for_status() for _ in range(repeats)]
                seconds = statistics.median(response.elapsed.total_seconds() for response in responses)
                size = len(responses[-1].content) / 1000
                print(f"{generations:>7,} generations, /{path:<11} {1000 * seconds:6.0f} ms {size:8,.0f} kB")


if __name__ == "__main__":
    main()
