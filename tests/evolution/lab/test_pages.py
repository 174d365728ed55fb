import csv
import html
import io
import re

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from arena.jobs.models import Status
from arena.models import Bot
from evolution import runs
from evolution.engine import Change
from evolution.engine import Run as Engine
from evolution.forms.recipe import LaunchForm
from evolution.models import Run
from evolution.recipes import load_recipe, parse_recipe, presets, to_toml
from evolution.views.family_tree import lay_out


def admin_url(name, *runs):
    return reverse(f"admin:evolution_run_{name}", args=[run.pk for run in runs])


def as_submitted(form, **edits):
    """What a browser sends for a form."""
    data = {field.html_name: field.value() for field in form}
    data |= {field.html_initial_name: field.initial for field in form if field.field.show_hidden_initial}
    return {key: value for key, value in data.items() if value is not None} | edits


def charts_of(response):
    return {chart.key: chart for chart in response.context["dashboard"].charts}


@pytest.mark.parametrize("preset", presets())
def test_each_preset_passes_through_the_form_unchanged(preset):
    recipe = load_recipe(preset)
    form = LaunchForm(as_submitted(LaunchForm(recipe.values())), bound=True)

    assert form.is_valid(), form.errors
    assert form.recipe == recipe
    assert all(field.help_text for _, fields in form.sections() for field in fields if field.label != "Kind")


def test_launching_stores_the_recipe_and_who_launched_it(admin_client):
    form = admin_client.get(admin_url("add")).context["form"]
    response = admin_client.post(admin_url("add"), as_submitted(form, seed="5", priority="1", public="on"))

    run = Run.objects.get()
    assert response.url == run.get_absolute_url()
    assert run.recipe == load_recipe("tic-tac-toe-paper").changed({"seed": 5}).to_data()
    assert (run.author, run.priority, run.public, run.status) == ("admin", 1, True, Status.QUEUED)


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("algorithm.parents", "0"),
        ("algorithm.step_size", "nan"),
        ("generations", ""),
        ("generations", "1\0"),
        ("problem.game", "chess"),
        ("algorithm.kind", "magic"),
        ("start_from", "Nobody"),
        ("publish_every", "1"),
    ],
)
def test_an_error_shows_on_the_field_at_fault(admin_client, key, text):
    data = as_submitted(LaunchForm(load_recipe("tic-tac-toe-paper").values())) | {key: text}
    response = admin_client.post(admin_url("add"), data)

    assert list(response.context["form"].errors) == [key]
    assert not Run.objects.exists()


def test_another_algorithm_shows_its_own_fields_and_keeps_shared_values(admin_client, recipe):
    data = as_submitted(LaunchForm(recipe.values()), action="reshape") | {"algorithm.kind": "cma-es"}
    form = admin_client.post(admin_url("add"), data).context["form"]

    assert "algorithm.max_layers" not in form.fields
    assert form["generations"].value() == "12"


def test_a_problem_without_a_game_loses_the_fields_for_one(admin_client, recipe):
    data = as_submitted(LaunchForm(recipe.values()), action="reshape") | {"problem.kind": "parity"}
    form = admin_client.post(admin_url("add"), data).context["form"]

    assert "problem.bits" in form.fields
    assert not {"problem.game", "start_from"} & form.fields.keys()


def test_the_list_changes_a_priority(admin_client, run):
    row = {"form-0-record": run.pk, "form-0-priority": 1, "form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1}
    admin_client.post(admin_url("changelist"), row | {"_save": ""})

    assert Run.objects.get().priority == 1
    for origin, listed in [("alone", True), ("experiment", False)]:
        assert (run.name in admin_client.get(admin_url("changelist"), {"origin": origin}).text) == listed


def test_a_recipe_is_imported_and_exported(admin_client, recipe):
    file = SimpleUploadedFile("mine.toml", to_toml(recipe).encode())
    form = admin_client.post(admin_url("add"), {"action": "import", "file": file}).context["form"]
    exported = admin_client.post(admin_url("add"), as_submitted(form, action="export"))
    assert parse_recipe(exported.content) == recipe

    assert "not valid TOML" in admin_client.post(admin_url("add"), {"action": "import", "text": "a = "}).text


def test_the_estimate_grows_with_the_budget(admin_client, recipe, finished, monkeypatch):
    monkeypatch.setattr("evolution.runs.timing.TRIAL_SECONDS", 0.05)
    small, large = (
        admin_client.post(admin_url("estimate"), as_submitted(LaunchForm(recipe.values()), generations=count))
        for count in (12, 10_000_000)
    )
    assert 0 < small.context["seconds"] < large.context["seconds"]


def test_a_clone_and_a_start_from_a_bot_fill_in_the_form(admin_client, finished):
    assert admin_client.get(admin_url("add"), {"clone": finished.pk}).context["form"]["seed"].value() == "7"

    form = admin_client.get(admin_url("add"), {"bot": finished.publications.last().bot_id}).context["form"]
    admin_client.post(admin_url("add"), as_submitted(form))
    assert Run.objects.latest("pk").recipe["start_from"] == "N3"


def test_the_buttons_pause_resume_and_cancel(admin_client, run):
    for button, status in [("pause", "paused"), ("resume", "queued"), ("cancel", "cancelled")]:
        assert admin_client.post(admin_url(button, run), follow=True).context["run"].status == status
    assert "cannot be resumed" in admin_client.post(admin_url("resume", run), follow=True).text


def test_a_run_that_keeps_failing_shows_its_error_to_operators_only(
    admin_client, client, run, advance, monkeypatch
):
    monkeypatch.setattr(Engine, "complete", lambda *_: 1 / 0)
    Run.objects.update(public=True)

    assert advance(run).status == Status.FAILED
    assert "ZeroDivisionError" in admin_client.get(run.get_absolute_url()).text
    assert "ZeroDivisionError" in admin_client.get(admin_url("changelist")).text
    assert "ZeroDivisionError" not in client.get(reverse("run", args=[run.pk])).text


def test_a_finished_run_shows_its_charts_and_its_champions_tables(admin_client, finished, run_jobs):
    run_jobs()
    response = admin_client.get(finished.get_absolute_url())

    charts = charts_of(response)
    assert list(charts) == ["strength", "fitness", "nodes", "layers", "survival", "steps"]
    assert charts["strength"].to_data()["series"][0]["x"] == [1, 6, 12]
    assert finished.tournament.get_absolute_url() in response.text
    assert "Family tree" in response.text
    assert admin_client.get(reverse("run-sample-game", args=[finished.pk])).context["moves"]


def test_a_parity_run_shows_error_against_evaluations_with_births(admin_client, advance):
    run = advance(runs.launch(load_recipe("parity-ccga").changed({"generations": 150})))
    chart = charts_of(admin_client.get(run.get_absolute_url()))["error"]

    history = run.history()
    births = [history["evaluations"][number - 1] for number in history.events]
    assert chart.x_label == "Evaluations"
    assert births
    assert [mark.x for mark in chart.marks] == births


def test_only_changed_panels_are_sent_again(admin_client, run, advance):
    advance(run, 1)
    poll_url = html.unescape(
        re.search(r'hx-get="([^"]*/live/[^"]*)"', admin_client.get(run.get_absolute_url()).text)[1]
    )
    assert admin_client.get(poll_url).status_code == 204

    advance(run, 1)
    assert admin_client.get(poll_url).context["panels"] == ["progress", "charts"]


def test_steering_sends_only_what_was_edited_and_marks_the_charts(admin_client, client, run, advance):
    advance(run, 2)
    form = admin_client.get(admin_url("steer", run)).context["form"]
    assert "algorithm.parents" not in form.fields
    runs.steer(run, {"offspring": 4}, author="<b>bo</b>")
    admin_client.post(admin_url("steer", run), as_submitted(form) | {"algorithm.step_size": "0.2"})
    advance(run, 1)

    response = admin_client.get(run.get_absolute_url())
    assert [(mark.x, mark.label) for mark in charts_of(response)["fitness"].marks] == [
        (2, "<b>bo</b>: algorithm.offspring = 4 (generation 2)"),
        (2, "admin: algorithm.step_size = 0.2 (generation 2)"),
    ]
    assert "<b>bo" not in response.text
    admin_client.post(admin_url("share", run), {"public": "yes"})
    assert "admin:" not in client.get(reverse("run", args=[run.pk])).text


def test_injecting_forking_continuing_and_playing(admin_client, finished, advance):
    bot = finished.publications.first().bot
    form = admin_client.get(admin_url("fork", finished)).context["form"]
    admin_client.post(admin_url("fork", finished), as_submitted(form, checkpoint=0, seed=3))
    fork = finished.forks.get()
    admin_client.post(admin_url("steer", fork), {"inject": "", "bot": bot.pk})
    advance(fork, 1)
    assert [change.description for change in fork.steering.applied()] == ["seed = 3", "injected N1"]

    response = admin_client.post(admin_url("play", fork), follow=True)
    assert fork.publications.get().bot.name in response.text

    admin_client.post(admin_url("extend", finished), {"generations": 2})
    assert advance(finished).generation == 14


def test_the_downloaded_recipe_and_changes_replay_to_the_downloaded_champion(client, run, advance):
    advance(run, 4)
    runs.steer(run, {"step_size": 0.5}, inject=run.publications.get().bot, author="ada")
    advance(run)
    Run.objects.update(public=True)
    recipe, changes, best = (
        client.get(reverse(f"run-{name}", args=[run.pk])) for name in ("recipe", "changes", "best")
    )

    replayed = Engine.replay(parse_recipe(recipe.content), [Change(**change) for change in changes.json()])
    assert replayed.champion().data["network"] == best.json()["network"]
    assert [change["author"] for change in changes.json()] == [""]


def test_champions_that_are_all_one_network_still_get_their_page(admin_client, recipe, advance, run_jobs):
    frozen = {"add_rate": 0, "delete_rate": 0, "step_size": 1e-30, "initial_range": 0, "parents": 1}
    run = advance(runs.launch(recipe.changed(frozen)))
    run_jobs()

    assert run.status == Status.DONE
    assert admin_client.get(run.get_absolute_url()).status_code == 200


def test_history_as_csv_has_every_generation(admin_client, run, advance):
    advance(run, 12)
    response = admin_client.get(reverse("run-history", args=[run.pk]))
    rows = list(csv.DictReader(io.StringIO(response.getvalue().decode())))

    assert [row["generation"] for row in rows] == [str(number) for number in range(1, 13)]
    assert [float(row["fitness_best"]) for row in rows] == run.history()["fitness_best"].tolist()
    assert [row["generation"] for row in rows if row["elo"]] == ["1", "6", "12"]


def test_runs_are_overlaid_and_played_off(admin_client, recipe, finished, advance, run_jobs):
    other = advance(runs.launch(recipe.changed({"seed": 8, "step_size": 0.1})), 3)
    url = f"{admin_url('compare')}?run={finished.pk}&run={other.pk}"

    context = admin_client.get(url).context
    assert context["differences"] == {"seed": ["7", "8"], "algorithm.step_size": ["0.05", "0.1"]}
    assert [series.x[-1] for series in context["charts"][1].series] == [finished.games, other.games]

    tournament = admin_client.post(url, follow=True).context["tournament"]
    assert {entry.bot for entry in tournament.entries.all()} == {
        finished.publications.last().bot,
        other.publications.get().bot,
    }


READ_ONLY = ["run", "run-live", "run-sample-game", "run-history", "run-recipe", "run-best", "run-changes"]


def test_a_run_is_hidden_until_it_is_made_public(client, finished):
    origin = reverse("bot-origin", args=[finished.publications.first().bot_id])
    for public, status in [(False, 404), (True, 200)]:
        Run.objects.update(public=public)
        assert {client.get(reverse(name, args=[finished.pk])).status_code for name in READ_ONLY} == {status}
        assert ("Small run" in client.get(reverse("runs")).text) == public
        assert ("Small run" in client.get(origin).text) == public
    assert "Clone" not in client.get(reverse("run", args=[finished.pk])).text


def test_staff_who_may_only_view_cannot_steer(client, django_user_model, run):
    user = django_user_model.objects.create_user("viewer", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_run"))
    client.force_login(user)

    assert "Pause" not in client.get(run.get_absolute_url()).text
    for name in ["pause", "resume", "cancel", "extend", "publish", "play", "share", "steer", "fork"]:
        assert client.post(admin_url(name, run)).status_code == 403
    assert client.get(admin_url("add")).status_code == 403


def test_deleting_a_run_keeps_its_bots(admin_client, finished):
    admin_client.post(admin_url("delete", finished), {"post": "yes"})

    assert not Run.objects.exists()
    assert Bot.objects.networks().count() == 3


def test_the_family_tree_joins_the_living_without_overlap(recipe):
    engine = Engine.replay(recipe.changed({"parents": 8, "offspring": 8, "measure_every": 0}), [])
    tree = lay_out(engine.family.tree(), engine.family.living)

    assert sorted(node.rank for node in tree.nodes if node.rank) == list(range(1, 9))
    assert len({(node.x, node.y) for node in tree.nodes}) == len(tree.nodes)
    best_line = {member["id"] for member in engine.family.ancestry()}
    assert {node.y for node in tree.nodes if node.member["id"] in best_line} == {tree.nodes[0].y}


def test_the_admins_front_page_offers_only_what_its_user_may_do(admin_client, client, django_user_model):
    assert "Launch a run" in admin_client.get("/admin/").text
    client.force_login(django_user_model.objects.create(username="reader", is_staff=True))
    assert "Launch a run" not in client.get("/admin/").text
