"""Random games and networks, and a plain numpy reading of the player file to hold the kernels against."""

import random
from itertools import product

import numpy as np

from arena.games import checkers

ACTIVATIONS = {"sigmoid": lambda x: 1 / (1 + np.exp(-x)), "tanh": np.tanh, "relu": lambda x: np.maximum(x, 0)}


def random_game(game, seed):
    """Every position of one random game."""
    chooser, positions = random.Random(seed), [game.position()]
    while positions[-1].outcome is None:
        positions.append(positions[-1].after(chooser.choice(positions[-1].legal_moves)))
    return positions


def randomised(network, seed, scale=1.0):
    return network.with_parameters(
        np.random.default_rng(seed).uniform(-scale, scale, network.parameter_count)
    )


def network_inputs(position, king_value):
    """The board as the side that just moved sees it."""
    cells = np.array(position.cells, float) * (1 if position.mover else -1)
    if position.game.name == "checkers":
        cells = cells[list(checkers.SQUARE_CELLS)][:: 1 if position.mover else -1]
    return np.where(abs(cells) == 2, np.sign(cells) * king_value, cells)


def forward(data, inputs):
    """A layered or cascade network's outputs, from its part of a player file."""
    activate = ACTIVATIONS[data["activation"]]
    if data["kind"] == "layered":
        for number, layer in enumerate(data["layers"]):
            inputs = (activate(inputs) if number else inputs) @ layer["weights"] + layer["biases"]
        return inputs
    outputs = inputs @ data["weights"] + data["biases"]
    for node in data["hidden"]:
        inputs = np.append(inputs, activate(inputs @ node["weights"] + node["bias"]))
        outputs = outputs + inputs[-1] * np.array(node["outputs"])
    return outputs


def plain_evaluator(player):
    """The function from a position to its value for the side that just moved."""
    data, network = player.network.to_data(), player.network

    def value(position):
        sign = -1 if player.fixed_colours and not position.mover else 1
        if data["kind"] == "n-tuple":
            return sign * _n_tuple_value(data, position.game, sign * network_inputs(position, 2))
        if data["kind"] == "blondie":
            inputs = network_inputs(position, network.king_value)
            return forward(network.layered.to_data(), inputs)[0] + network.piece_difference * inputs.sum()
        return sign * forward(data, sign * network_inputs(position, player.king_value))[0]

    return value


def _n_tuple_value(data, game, inputs):
    base = 5 if game.has_kings else 3
    found = {
        (n, tuple(image[s] for s in entry["squares"]))
        for (n, entry), image in product(enumerate(data["tuples"]), game.symmetries)
    }
    return sum(
        data["tuples"][number]["weights"][
            sum(int(inputs[s] + base // 2) * base**k for k, s in enumerate(squares))
        ]
        for number, squares in found
    )
