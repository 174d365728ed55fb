"""Every preset through a worker, beside the same run in the foreground."""

import json
from datetime import datetime
from functools import partial
from pathlib import Path

from benchmarks import meter
from benchmarks.features.bench import Bench
from benchmarks.features.evolving import evaluations_in, steadied
from benchmarks.features.report import Findings, Goal, Reading, scaled
from benchmarks.features.site import Site
from evolution.recipes import Recipe, load_recipe, presets, to_toml

WORKER_SPEED = Goal("A worker's share of the foreground's speed", 85, at_most=False, unit="%")
WORKER_MEMORY = Goal("Peak memory of one worker that does every preset in turn", 500, unit=" MB")


def measure(bench: Bench) -> Findings:
    table = bench.table(1000)
    with bench.site() as site:
        learn(site, table)
        site.wait_until_idle()
        for name in presets():
            chosen = {"seed": bench.seed, "problem.file": str(table), "problem.target": "kind"}
            recipe = steadied(load_recipe(name), chosen)
            size, stored = evaluations_in(recipe, 0.5), steadied(recipe, {"problem.file": table.name})
            _work(site, stored, 1)  # The worker loads its kernels once.
            command = scaled(name, "command", size, "evaluations", partial(_command, bench, recipe))
            worker = scaled(name, "worker", size, "evaluations", partial(_work, site, stored))
            foreground = json.loads(command.tenfold.output)["seconds"]
            yield from (command, worker)
            yield Reading(WORKER_SPEED, name, 100 * foreground / worker.tenfold.seconds)
            yield Reading(WORKER_MEMORY, name, worker.tenfold.megabytes)

        def experiment(seeds: int) -> meter.Cost:
            form = {
                "recipes": "parity-ccga\nparity-fast",
                "seeds": seeds,
                "first_seed": bench.seed,
                "priority": 0,
            }
            return site.working(lambda: site.submit("/admin/evolution/experiment/add/", form))

        yield scaled("An experiment of two recipes", "worker", 2, "seeds", experiment)


def learn(site: Site, table: Path) -> None:
    """Upload a table, as the admin does, and stop the run that this starts."""
    form = {"target": "kind", "task": "auto", "method": "data-fast", "seed": 0}
    run = site.submit("/admin/evolution/dataset/add/", form, file=table).split("/")[-3]
    site.api(f"runs/{run}/cancel", {})


def _command(bench: Bench, recipe: Recipe, evaluations: int) -> meter.Cost:
    file = bench.path(".toml")
    file.write_text(to_toml(recipe.changed({"max_evaluations": evaluations})))
    return bench.command("evolve", file, "--json")


def _work(site: Site, recipe: Recipe, evaluations: int) -> meter.Cost:
    """From its launch through the API to its end. The rating of its champion follows, and is not timed."""
    launch = {"recipe": recipe.to_data(), "settings": {"max_evaluations": evaluations}}
    cost = site.working(lambda: site.api("runs", launch))
    run = site.api("runs?limit=1")["items"][0]
    created, finished = (datetime.fromisoformat(run[moment]) for moment in ("created_at", "finished_at"))
    return cost._replace(seconds=(finished - created).total_seconds())
