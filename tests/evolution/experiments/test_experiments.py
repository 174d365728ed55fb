import csv
import json

import pytest
from django.urls import reverse

from arena.jobs.models import Status
from arena.jobs.worker import take_turn
from arena.models import Bot
from evolution.experiments.plan import parse_variant
from evolution.experiments.trials import run_trials
from evolution.models import Run
from evolution.models.experiment import Experiment
from evolution.runs.experiments import start_experiment
from tests.support.servers import wait_for

LINES = ["parity-ccga bits=3", "parity-fast bits=3"]


def submit(client, recipes, seeds=3):
    fields = {"recipes": "\r\n".join(recipes), "seeds": seeds, "first_seed": 5, "priority": 0}
    return client.post(reverse("admin:evolution_experiment_add"), fields)


@pytest.fixture
def begun(db):
    """An experiment of six runs, of which the first are launched."""
    experiment = start_experiment([parse_variant(line) for line in LINES], seeds=3)
    record = type(experiment.record).objects.get(pk=experiment.pk)
    take_turn(type(record), record.pk, record.turn)
    assert 0 < Run.objects.count() < 6
    return experiment


def test_the_workers_get_what_the_foreground_gets(admin_client, run_jobs):
    address = submit(admin_client, LINES).url
    assert "0 of 6 runs finished" in admin_client.get(address).text
    run_jobs()
    page = admin_client.get(address).text
    assert "6 of 6 runs finished" in page and "chart-mean-error" in page and "(p = " in page
    assert Experiment.objects.get().status == Status.DONE

    rows = list(csv.DictReader(admin_client.get(address + "?csv").text.splitlines()))
    for name, trials in run_trials([parse_variant(line) for line in LINES], [5, 6, 7]).items():
        assert [float(row["sse"]) for row in rows if row["recipe"] == name] == [
            t.measures["sse"] for t in trials
        ]


def test_a_game_is_compared_by_strength_and_publishes_no_bots(admin_client, run_jobs):
    address = submit(admin_client, ["tic-tac-toe-paper generations=2 parents=2 offspring=2"], seeds=2).url
    run_jobs()
    assert "Elo against the reference opponents" in admin_client.get(address).text
    assert not Bot.objects.networks().exists()


def test_pause_resume_and_cancel_reach_the_runs(admin_client, begun):
    for order, status in [("pause", "paused"), ("resume", "queued"), ("cancel", "cancelled")]:
        admin_client.post(begun.get_absolute_url(), {"order": order})
        assert {job.status for job in [Experiment.objects.get(), *Run.objects.all()]} == {status}


def test_a_cancelled_run_is_left_out_and_results_outlive_their_runs(admin_client, begun, run_jobs):
    Run.objects.first().cancel()
    run_jobs()
    Run.objects.all().delete()
    assert "5 of 6 runs finished" in admin_client.get(begun.get_absolute_url()).text


def test_a_failed_run_stops_the_experiment_until_it_is_resumed(begun, run_jobs):
    Run.objects.first().fail("out of memory")
    run_jobs(allow_failure=True)
    assert "parity-ccga bits=3, seed 0 failed: out of memory" in Experiment.objects.get().error
    begun.resume()
    run_jobs()
    assert [len(trials) for trials in begun.trials().values()] == [3, 3]


def test_a_runs_recipe_can_be_compared(admin_client, begun):
    run = Run.objects.first()
    submit(admin_client, [f"run:{run.pk} bits=5"])
    assert Experiment.objects.latest("pk").recipes[0]["problem"] == run.recipe["problem"] | {"bits": 5}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            ["parity-ga", "parity-ga bitz=3"],
            "Line 2: bitz: there is no such setting here. Did you mean bits?",
        ),
        (["parity-ga", "parity-ga"], "Two recipes are called"),
        (["evolution/recipes/parity-ga.toml"], "is not a preset"),
        (["run:99"], "There is no run 99"),
        (["data-fast"], "data-fast: problem.file"),
    ],
)
def test_a_bad_plan_is_refused(admin_client, lines, message):
    assert message in submit(admin_client, lines).text
    assert not Experiment.objects.exists()


@pytest.mark.slow
def test_the_command_gives_the_same_runs_in_several_processes(evoarena):
    result = json.loads(evoarena("experiment", *LINES, "--seeds", 2, "--processes", 2, "--json").stdout)
    for name, trials in run_trials([parse_variant(line) for line in LINES], [0, 1]).items():
        assert [run["sse"] for run in result["runs"][name]] == [trial.measures["sse"] for trial in trials]


@pytest.mark.slow
def test_real_workers_finish_an_experiment(stack):
    stack.python(
        "from evolution.experiments.plan import parse_variant\n"
        "from evolution.runs.experiments import start_experiment\n"
        f"start_experiment([parse_variant(line) for line in {LINES}], seeds=4)"
    )
    finished = "select count(*) from evolution_entry where outcome is not null"
    wait_for(lambda: stack.query(finished)[0][0] == 8)
