import pytest
from django.contrib.auth.models import Permission, User

from arena.players import Player
from evolution.recipes import presets
from tests.support.api import Caller, operator, program

pytestmark = pytest.mark.django_db

PAPER = "tic-tac-toe-paper"
SHORT = {"generations": 4, "publish_every": 0, "measure_every": 0}


def launch(caller, status=201, **fields):
    return caller.post("/runs", status, **{"recipe": PAPER, "settings": SHORT} | fields)


def test_a_run_is_launched_steered_and_forked(run_jobs):
    caller = operator()
    address = f"/runs/{launch(caller, name='Mine')['id']}"
    assert caller.post(f"{address}/pause")["status"] == "paused"
    caller.post(f"{address}/pause", 409)
    caller.get(f"{address}/best", 404)
    assert caller.post(f"{address}/changes", 201, settings={"generations": 6})["generation"] is None
    caller.post(f"{address}/resume")
    run_jobs()

    run = caller.get(address)
    assert (run["name"], run["status"], run["generation"]) == ("Mine", "done", 6)
    [change] = caller.get(f"{address}/changes")["items"]
    assert (change["author"], change["generation"]) == ("operator", 0)
    assert caller.get(f"{address}/history")["generation"] == [1, 2, 3, 4, 5, 6]
    assert Player.from_data(caller.get(f"{address}/best")).game == "tic-tac-toe"
    assert caller.post(f"{address}/bots", 201)["slug"] == run["bots"][-1]["slug"]
    fork = caller.post(
        f"{address}/forks", 201, generation=run["checkpoints"][-1], settings={"generations": 9}
    )
    assert (fork["generation"], fork["recipe"]["generations"]) == (6, 9)


def test_a_recipe_comes_whole_or_as_a_preset_and_never_as_a_path():
    caller = operator()
    recipe = next(preset["recipe"] for preset in Caller().get("/presets") if preset["name"] == PAPER)
    assert launch(caller, recipe=recipe | {"seed": 7})["recipe"]["seed"] == 7
    assert "the presets are" in launch(caller, 422, recipe=str(presets()[PAPER]))["detail"]
    assert launch(caller, 422, settings={"generations": 0})["detail"].startswith("generations:")
    assert launch(caller, 422, pubic=True)["detail"].startswith("pubic:")


def test_only_public_runs_are_seen_without_an_operators_token():
    caller = operator()
    hidden, public = launch(caller)["id"], launch(caller, public=True)["id"]
    assert caller.get("/runs")["count"] == 2
    for outsider, refusal in ((Caller(), 401), (program(), 403)):
        assert [run["id"] for run in outsider.get("/runs")["items"]] == [public]
        outsider.get(f"/runs/{public}")
        outsider.get(f"/runs/{hidden}", 404)
        outsider.get(f"/runs/{hidden}/history", 404)
        launch(outsider, refusal)
        for action in ("cancel", "changes", "forks", "bots"):
            outsider.post(f"/runs/{public}/{action}", refusal)


def test_a_token_has_its_owners_rights_of_the_moment():
    caller, user = operator(is_superuser=False), User.objects.get()
    launch(caller, 403)
    user.user_permissions.set(Permission.objects.filter(codename__in=["add_run", "view_run"]))
    caller.post(f"/runs/{launch(caller)['id']}/cancel", 403)
    User.objects.update(is_staff=False)
    launch(caller, 403)
    assert caller.get("/runs")["count"] == 0
