"""The compiled networks against plain numpy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.games import load_game
from arena.players import Blondie, Cascade, Layered, NTuple, Player, analyse, predict, predict_many
from benchmarks.peers.plain_numpy import forward_pass, plain_evaluator
from ratings.errors import InputError
from tests.support.games import random_game, randomised

GAMES = [load_game(name) for name in ("tic-tac-toe", "connect-four", "othello", "checkers")]
activations = st.sampled_from(["sigmoid", "tanh", "relu"])
hidden_layers = st.lists(st.integers(1, 70), max_size=3)


def assert_values_match(player, seed=0):
    plain = plain_evaluator(player)
    for position in random_game(load_game(player.game), seed)[:-1][::-7]:
        values = analyse(player, position).values
        expected = {move: plain(position.after(move)) for move in position.legal_moves}
        assert values == pytest.approx(expected, rel=1e-4, abs=1e-4)


@settings(max_examples=25)
@given(st.sampled_from(GAMES), hidden_layers, activations, st.integers(0, 99))
def test_layered_networks(game, hidden, activation, seed):
    network = randomised(Layered.zeros((game.inputs, *hidden, 1), activation), seed, 0.5)
    assert_values_match(Player(game.name, network, king_value=1.3), seed)


@settings(max_examples=15)
@given(st.sampled_from(GAMES), st.integers(0, 40), activations, st.integers(0, 99))
def test_cascade_networks(game, hidden, activation, seed):
    network = randomised(Cascade.zeros(game.inputs, hidden, 1, activation), seed, 0.3)
    assert_values_match(Player(game.name, network), seed)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_n_tuple_networks(game):
    tuples = game.tuple_layouts["cells"] + game.tuple_layouts["lines"] + game.tuple_layouts["squares"]
    assert_values_match(Player(game.name, randomised(NTuple.zeros(game, tuples), 1)))


def test_othello_pairs_have_the_published_288_weights():
    assert NTuple.zeros("othello", load_game("othello").tuple_layouts["pairs"]).parameter_count == 288


@pytest.mark.parametrize(("sub_boards", "weights"), [(False, 1741), (True, 5046)])
def test_blondie(sub_boards, weights):
    network = randomised(Blondie.zeros(sub_boards), 2, 0.2)
    network.parameters[-1] = 1.7
    assert network.parameter_count == weights + 1
    assert_values_match(Player("checkers", network))


def test_fixed_colours():
    assert_values_match(Player("connect-four", randomised(Layered.zeros((42, 5, 1)), 3), fixed_colours=True))


def test_a_symmetric_player_values_images_alike():
    player = Player("tic-tac-toe", randomised(Layered.zeros((9, 12, 1)), 4), symmetric=True)
    values = analyse(player, load_game("tic-tac-toe").position()).values
    assert len({values[corner] for corner in ("a1", "c1", "a3", "c3")}) == 1
    assert len(set(values.values())) == 3


@settings(max_examples=30)
@given(st.integers(1, 40), hidden_layers, st.integers(1, 11), activations, st.sampled_from([1, 7, 300]))
def test_predictions_on_real_numbers(inputs, hidden, outputs, activation, row_count):
    rows = np.random.default_rng(inputs).normal(size=(row_count, inputs))
    shapes = (
        Layered.zeros((inputs, *hidden, outputs), activation),
        Cascade.zeros(inputs, len(hidden) * 4, outputs, activation),
    )
    for shape in shapes:
        networks = [randomised(shape, seed, 0.4) for seed in range(2)]
        together = predict_many(shape, [network.parameters for network in networks], rows)
        forward = forward_pass(networks[1].to_data())
        np.testing.assert_allclose(together[1], [forward(row) for row in rows], rtol=1e-4, atol=1e-4)
        np.testing.assert_array_equal(together, predict(networks, rows))


def test_a_network_without_inputs_is_refused():
    with pytest.raises(InputError, match="at least one input"):
        Layered.zeros((0, 3, 1))
    with pytest.raises(InputError, match="at least one input"):
        Cascade.zeros(0, 3, 1)


def test_rows_of_another_length_are_refused():
    with pytest.raises(InputError, match="rows of 3 numbers"):
        predict([Layered.zeros((3, 1))], np.zeros((5, 4)))
