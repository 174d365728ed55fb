"""Random games and networks."""

import random

import numpy as np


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
