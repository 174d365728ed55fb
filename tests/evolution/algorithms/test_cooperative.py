import numpy as np
import pytest

from arena.players import Cascade, Player, predict, save_player
from evolution.algorithms.binary import GeneticSettings
from evolution.algorithms.ccga import CooperativeGA
from evolution.algorithms.species import grown, output_weights, species_span
from evolution.api import evolve
from evolution.engine import Run
from evolution.recipes import load_recipe
from evolution.types import Task
from ratings.errors import InputError

GROWING = ["ccga", "standard-ga", "cooperative-cma"]
PRESETS = ["parity-ccga", "parity-ga", "parity-fast"]


def genetic(**settings):
    return CooperativeGA(GeneticSettings(**settings), Task(inputs=6))


def bits_of(genes):
    return (genes[..., None] >> np.arange(5, -1, -1) & 1).reshape(len(genes), -1)


def random_cascade(inputs, hidden, outputs):
    blank = Cascade.zeros(inputs, hidden, outputs, "tanh")
    return blank.with_parameters(np.random.default_rng(0).uniform(-1, 1, blank.parameters.size).astype("f4"))


def test_species_have_the_sizes_of_the_papers_figure_2():
    network = Cascade.zeros(2, 2, 2, "tanh")
    assert [species_span(network, number) for number in range(3)] == [
        slice(0, 6),
        slice(6, 11),
        slice(11, 17),
    ]


def test_growing_keeps_the_function_and_output_weights_scale_it():
    network, rows = random_cascade(3, 2, 2), np.random.default_rng(1).normal(size=(5, 3))
    doubled = network.parameters.copy()
    doubled[output_weights(network)] *= 2
    before = predict([network], rows)
    assert predict([grown(network)], rows) == pytest.approx(before)
    assert predict([network.with_parameters(doubled)], rows) == pytest.approx(2 * before)


@pytest.mark.parametrize(("coding", "most_flips"), [("gray", 1), ("binary", 6)])
def test_six_bits_span_the_weight_range(coding, most_flips):
    algorithm, levels = genetic(coding=coding, weight_range=4), np.linspace(-4, 4, 64)
    genes = algorithm.encode(levels)
    assert algorithm.decode(genes) == pytest.approx(levels)
    assert np.abs(np.diff(bits_of(genes[:, None]), axis=0)).sum(axis=1).max() == most_flips


@pytest.mark.parametrize("rate", [0.001, 0.3])
def test_bits_flip_at_the_mutation_rate_except_in_the_elite(rate):
    parents = np.zeros((2000, 200), np.uint16)
    children = genetic(mutation_rate=rate).breed(parents, np.zeros(2000), np.random.default_rng(0))
    assert not children[0].any()
    assert bits_of(children[1:]).mean(axis=0).max() < rate + 0.05
    assert bits_of(children[1:]).mean() == pytest.approx(rate, rel=0.07)


def test_crossover_swaps_one_stretch_of_bits_at_its_rate():
    parents = np.repeat([[0] * 20, [63] * 20], 4000, axis=0).astype(np.uint16)
    children = bits_of(genetic(mutation_rate=0).breed(parents, np.zeros(8000), np.random.default_rng(0)))[2:]
    switches = np.diff(children, axis=1) != 0
    assert switches.sum(axis=1).max() == 2
    assert switches.any(axis=0).all(), "a point may fall between any two bits"
    # Half of the pairs are of unlike parents.
    assert switches.any(axis=1).mean() == pytest.approx(0.6 / 2, abs=0.03)
    assert (np.ptp(children[::2] + children[1::2], axis=1) == 0).all()


def test_parents_have_children_in_proportion_to_their_scaled_fitness():
    fitness = np.random.default_rng(0).normal(-20, 3, 60)
    algorithm = genetic(mutation_rate=0, crossover_rate=0, scaling=1)
    children = algorithm.breed(np.arange(60, dtype=np.uint16)[:, None], fitness, np.random.default_rng(1))[
        :, 0
    ]
    shares = (fitness - fitness.mean() + fitness.std()).clip(0)
    assert children[0] == fitness.argmax()
    # Sampling is off by less than one child, and the elite takes one place.
    assert np.abs(np.bincount(children, minlength=60) - 60 * shares / shares.sum()).max() < 2
    assert shares[children].all()


def test_a_species_is_scored_with_the_best_of_the_others():
    run = Run.start(load_recipe("parity-ccga").changed({"until_solved": False}))
    while run.algorithm_state["network"].hidden < 2 or run.algorithm_state["turn"] != 1:
        run.step(detailed=False)
    brood = run.algorithm.ask(run.algorithm_state, np.random.default_rng(0)).networks
    others = np.ones(brood.parameters.shape[1], bool)
    others[species_span(brood.template, 1)] = False
    assert (brood.parameters[:, others] == run.best.parameters[others]).all()
    assert len(np.unique(brood.parameters, axis=0)) > 1


@pytest.mark.parametrize("preset", ["parity-ccga", "parity-ga"])
@pytest.mark.parametrize(("min_gain", "hidden"), [(1000, 3), (0, 0)])
def test_nodes_are_added_at_stagnation_up_to_the_limit(preset, min_gain, hidden):
    generations = []
    settings = {"min_gain": min_gain, "patience": 2, "max_hidden": 3, "generations": 60}
    result = evolve(preset, watch=generations.append, **settings)
    assert result.run.best.hidden == hidden == sum(len(each.events) for each in generations)
    errors = [each.statistics["error"] for each in generations]
    assert errors == sorted(errors, reverse=True)


def test_the_two_presets_of_table_1_differ_in_their_algorithm_alone():
    one, other = (load_recipe(name).values() for name in ("parity-ccga", "parity-ga"))
    assert {key for key in one if one[key] != other[key]} == {"name", "description", "algorithm.kind"}


@pytest.mark.parametrize("preset", PRESETS)
def test_solved_means_that_the_network_computes_parity(preset):
    result = evolve(preset, bits=4)
    rows = np.array([[1 if number >> bit & 1 else -1 for bit in range(4)] for number in range(16)])
    targets = np.where((rows == 1).sum(axis=1) % 2, 0.5, -0.5)
    outputs = 1 / (1 + np.exp(-predict([result.network], rows)[0, :, 0])) - 0.5
    assert result.best.summary["solved"]
    assert (np.sign(outputs) == np.sign(targets)).all()
    assert result.best.summary["sse"] == pytest.approx(((outputs - targets) ** 2).sum(), rel=1e-4)
    assert result.best.summary["hidden"] == result.network.hidden


@pytest.mark.parametrize("preset", PRESETS)
def test_checkpoints_and_batches_do_not_change_a_run(preset):
    recipe = load_recipe(preset).changed({"generations": 200, "until_solved": False})
    run = Run.start(recipe)
    while not run.finished:
        if run.generation % 7 == 0:
            run = Run.from_checkpoint(run.checkpoint())
        work = run.work()
        run.complete(np.concatenate([work.evaluate(0, 3), work.evaluate(3, work.size)]))
    assert run.best.hidden > 0
    assert np.array_equal(run.best.parameters, evolve(recipe).run.best.parameters)


def test_a_useless_species_dies_out():
    generations = []
    result = evolve(
        "parity-fast", bits=1, until_solved=False, weight_decay=1, generations=400, watch=generations.append
    )
    assert "Species 2 dies out" in [event for each in generations for event in each.events]
    assert result.run.algorithm_state["network"].hidden == 0


def test_the_spirals_mirror_each_other_and_alternate_along_an_axis():
    problem = Run.start(load_recipe("parity-fast").changed({"problem": "two-spirals"})).problem
    assert problem.inputs[:97] == pytest.approx(-problem.inputs[97:], abs=1e-6)
    (on_axis,) = (np.abs(problem.inputs[:, 0]) < 1e-6).nonzero()
    classes = problem.targets[on_axis[problem.inputs[on_axis, 1].argsort()]]
    assert len(classes) == 14 and np.diff(classes).all()


@pytest.mark.parametrize("algorithm", GROWING)
@pytest.mark.parametrize("problem", ["audit", "round-robin"])
def test_a_cascade_player_can_be_bred_further(algorithm, problem, tmp_path):
    save_player(Player("tic-tac-toe", random_cascade(9, 2, 1)), tmp_path / "bot.json")
    settings = {
        "algorithm": algorithm,
        "problem": problem,
        "population": 8,
        "generations": 5,
        "measure_every": 0,
    }
    result = evolve("parity-ccga", start_from=str(tmp_path / "bot.json"), **settings)
    assert (result.player.game, result.player.network.hidden) == ("tic-tac-toe", 2)
    with pytest.raises(InputError, match="needs a relu cascade"):
        evolve("parity-ccga", start_from=str(tmp_path / "bot.json"), activation="relu", **settings)
