import json
from dataclasses import asdict
from itertools import pairwise

import numpy as np
import pytest

from arena.players import Layered, Player
from evolution.engine import Change, Run, family
from evolution.recipes import RecipeError, load_recipe
from ratings.errors import InputError

SMALL = load_recipe("tic-tac-toe-paper").changed(
    {"generations": 6, "parents": 3, "offspring": 3, "measure_every": 0, "publish_every": 2}
)
ALGORITHMS = {
    "architecture-search": {},
    "evolutionary-programming": {"network": "cascade", "hidden": 3},
    "mirrored-es": {"network": "n-tuple", "population": 6, "momentum": 0.5, "averaging": 3},
    "cma-es": {"hidden": 3, "population": 5, "patience": 2},
}
PROBLEMS = {
    "round-robin": {"noise": 0.2},
    "duels": {"opening_plies": 2, "noise": 0.1, "opening_pool": 4},
    "hall-of-fame": {"induct_every": 1, "rivals": 2, "hall_size": 3},
    "opponents": {},
    "audit": {},
}


def finish(run):
    generations = []
    while not run.finished:
        generations.append(run.step())
    return generations


def bot(game="tic-tac-toe", inputs=9):
    blank = Layered.zeros((inputs, 4, 1), "sigmoid")
    weights = np.random.default_rng(0).normal(size=blank.parameters.size).astype(np.float32)
    return Player(game=game, network=blank.with_parameters(weights), name="Guest")


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_neither_batches_nor_checkpoints_change_a_run(algorithm, problem):
    recipe = SMALL.changed(
        {"algorithm": algorithm, "problem": problem} | ALGORITHMS[algorithm] | PROBLEMS[problem]
    )
    undisturbed = finish(Run.start(recipe))

    saved = Run.start(recipe).checkpoint()
    for expected in undisturbed:
        run = Run.from_checkpoint(saved)
        edges = [0, 1, run.work().size // 2 + 1, run.work().size]
        batches = [Run.from_checkpoint(saved).work().evaluate(*batch) for batch in pairwise(edges)]
        assert run.complete(np.concatenate(batches)) == expected
        saved = run.checkpoint()
    json.dumps([asdict(generation) for generation in undisturbed], allow_nan=False)


def test_only_the_seed_changes_the_champion():
    def champion(threads=1, **changes):
        run = Run.start(SMALL.changed(changes))
        while not run.finished:
            run.step(threads, detailed=threads == 1)
        return run.network.parameters.tolist()

    assert champion() == champion(threads=3, measure_every=3, publish_every=0)
    assert champion() != champion(seed=1)


def test_champions_are_published_in_order_with_their_origin():
    generations = finish(Run.start(SMALL.changed({"generations": 5, "seed": 4})))
    champions = [generation.champion for generation in generations if generation.champion]
    assert [(each.name, each.generation) for each in champions] == [("N1", 2), ("N2", 4), ("N3", 5)]
    player = Player.from_data(champions[-1].data)
    origin = player.provenance
    assert (origin["seed"], origin["evaluations"], origin["games"]) == (4, 30, 5 * 6 * 5 * 5)
    assert origin["ancestry"][0]["mutation"] == "founder"
    assert origin["architecture_history"][-1]["architecture"] == player.network.describe()


def test_a_budget_of_evaluations_ends_the_run():
    assert len(finish(Run.start(SMALL.changed({"max_evaluations": 18})))) == 3


def test_statistics_describe_the_population():
    run = Run.start(SMALL)
    run.step()
    work = run.work()
    results = work.evaluate(0, work.size)
    generation = run.complete(results)
    statistics, fitness = generation.statistics, work.fitness(results)
    assert statistics["fitness_best"] == statistics["fitness_max"] == fitness.max()
    assert statistics["fitness_mean"] == pytest.approx(0)
    assert statistics["nodes_best"] == sum(run.network.sizes[1:-1])
    assert statistics["step_size"] == pytest.approx(0.05, rel=0.1)
    survived, born = np.sum(list(generation.survival.values()), axis=0)
    assert born == 3
    assert survived == sum(run.family.members[name]["generation"] == 2 for name in run.family.living)


def test_the_family_tree_stays_connected_within_its_limit(monkeypatch):
    monkeypatch.setattr(family, "MAX_MEMBERS", 5)
    run = Run.start(SMALL.changed({"generations": 100, "publish_every": 0}))
    finish(run)
    line = run.family.ancestry()
    assert line[0]["mutation"] == "founder"
    assert all(elder["generation"] < child["generation"] for elder, child in pairwise(line))
    assert line[-1]["architecture"] == run.network.describe()
    assert len(run.family.members) <= 5 + 2 * 3


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_recipe_seed_and_steering_log_replay_to_the_same_champion(algorithm):
    recipe = SMALL.changed({"algorithm": algorithm, "problem": "opponents"} | ALGORITHMS[algorithm])
    run = Run.start(recipe)
    run.step()
    run.steer({"step_size": 0.3, "openings": 2}, author="ada")
    run.step()
    run.steer(inject=bot())
    run = Run.from_checkpoint(run.checkpoint())
    finish(run)
    run.steer({"generations": 8})
    finish(run)

    log = [Change(**entry) for entry in json.loads(json.dumps([asdict(change) for change in run.log]))]
    assert log[0] == Change(1, "ada", {"algorithm.step_size": 0.3, "problem.openings": 2})
    assert Run.replay(recipe, log).champion() == run.champion()
    assert Run.replay(recipe, log[1:]).champion().data["network"] != run.champion().data["network"]


def test_steered_limits_apply_to_the_next_offspring():
    run = Run.start(SMALL.changed({"generations": 40, "publish_every": 0}))
    run.step()
    run.steer({"max_layers": 1, "max_nodes": 2})
    networks = run.algorithm.ask(run.algorithm_state, np.random.default_rng(0)).networks
    assert {network.sizes for network in networks[3:]} <= {(9, 1, 1), (9, 2, 1)}


@pytest.mark.parametrize(
    ("settings", "inject", "cause"),
    [
        ({"game": "othello"}, None, "problem.game: this cannot change"),
        ({"algorithm": "cma-es"}, None, "cannot change"),
        ({"add_rate": 0.9}, None, "sum to more than 1"),
        ({"step_size": 1}, bot("othello", 64), "Guest plays othello"),
    ],
)
def test_a_refused_change_leaves_the_run_as_it_was(settings, inject, cause):
    run = Run.start(SMALL)
    run.step()
    with pytest.raises(InputError, match=cause):
        run.steer(settings, inject)
    assert finish(run) == finish(Run.start(SMALL))[1:]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_run_can_start_from_a_bot(algorithm, tmp_path):
    (tmp_path / "guest.json").write_text(json.dumps(bot().to_data()))
    changes = {"algorithm": algorithm, "start_from": str(tmp_path / "guest.json"), "step_size": 1e-4}
    run = Run.start(SMALL.changed(changes | ALGORITHMS[algorithm]))
    run.step()
    assert np.allclose(run.network.parameters, bot().network.parameters, atol=0.01)
    with pytest.raises(RecipeError, match=r"start_from.*tic-tac-toe"):
        Run.start(SMALL.changed(changes | {"game": "othello"}))


@pytest.mark.parametrize("length", [0, 10, 2000, -30])
def test_a_cut_checkpoint_is_called_damaged(length):
    with pytest.raises(InputError, match="damaged"):
        Run.from_checkpoint(Run.start(SMALL).checkpoint()[:length])
