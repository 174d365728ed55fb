"""The choice of network, for the algorithms that evolve the weights of one fixed shape."""

import re
from typing import Annotated, Literal

import numpy as np
from numpy.typing import DTypeLike
from pydantic import Field

from arena.games.game import Game
from arena.players import Blondie, Cascade, Layered, Network, NTuple
from arena.players.networks.blondie import FIRST_KING_VALUE, KING_VALUES
from evolution.recipes import blaming
from evolution.settings import Settings, setting
from evolution.types import Array, Random, Task
from ratings.errors import InputError

MAX_LAYERS = 8
MAX_NODES = 256
# A generation is held in memory whole: 200 MB of float32.
MAX_BROOD_WEIGHTS = 50_000_000


class ShapeSettings(Settings):
    network: Literal["layered", "cascade", "n-tuple", "blondie", "blondie-sub-boards"] = setting(
        "layered", "The kind of network. N-tuple networks need a game, and Blondie24's need checkers."
    )
    hidden: tuple[Annotated[int, Field(ge=1, le=MAX_NODES)], ...] = setting(
        (20,), "Nodes in each hidden layer. A cascade network has their sum.", max_length=MAX_LAYERS
    )
    activation: Literal["sigmoid", "tanh", "relu"] = setting(
        "tanh", "The function of the hidden nodes in a layered or cascade network."
    )
    tuples: tuple[str, ...] = setting(
        ("pairs",),
        "For an n-tuple network: layouts, such as cells, pairs, lines and squares, "
        "or single tuples of input numbers, such as 0-1-2.",
        min_length=1,
        max_length=100,
    )
    initial_range: float = setting(0.2, "First weights are uniform within this distance of 0.", ge=0, le=100)


def blank_network(settings: ShapeSettings, task: Task) -> Network:
    """A network of the chosen shape whose weights are all zero."""
    game = task.game
    if settings.network == "layered":
        return Layered.zeros((task.inputs, *settings.hidden, task.outputs), settings.activation)
    if settings.network == "cascade":
        return Cascade.zeros(task.inputs, sum(settings.hidden), task.outputs, settings.activation)
    if game is None:
        raise InputError(f"algorithm.network: {settings.network} networks only play games.")
    if settings.network == "n-tuple":
        with blaming("algorithm.tuples"):
            return NTuple.zeros(
                game, [squares for item in settings.tuples for squares in _tuples(game, item)]
            )
    if game.name != "checkers":
        raise InputError(f"algorithm.network: {settings.network} networks only play checkers.")
    return Blondie.zeros(sub_boards=settings.network == "blondie-sub-boards")


def _tuples(game: Game, item: str) -> tuple[tuple[int, ...], ...]:
    if re.fullmatch(r"[0-9]+(-[0-9]+)*", item):
        return (tuple(map(int, item.split("-"))),)
    if item not in game.tuple_layouts:
        raise InputError(f"{game.title} has no layout {item!r}; it has {', '.join(game.tuple_layouts)}.")
    return game.tuple_layouts[item]


def random_network(settings: ShapeSettings, task: Task, random: Random) -> Network:
    blank = blank_network(settings, task)
    weights = random.uniform(-settings.initial_range, settings.initial_range, blank.parameters.size)
    if isinstance(blank, Blondie):
        weights[-1] = FIRST_KING_VALUE
    return blank.with_parameters(weights.astype(np.float32))


def within_bounds(template: Network, parameters: Array, dtype: DTypeLike = np.float32) -> Array:
    """One or many parameter vectors as a network takes them, with a king worth one to three men."""
    bounded = np.asarray(parameters, dtype)
    if isinstance(template, Blondie):
        bounded = bounded.copy()
        bounded[..., -1] = bounded[..., -1].clip(*KING_VALUES)
    return bounded


def check_brood_size(network: Network, population: int) -> None:
    if population * network.parameters.size > MAX_BROOD_WEIGHTS:
        raise InputError(
            f"algorithm: {population:,} networks of {network.parameters.size:,} weights pass the limit of "
            f"{MAX_BROOD_WEIGHTS:,} weights in a generation."
        )
