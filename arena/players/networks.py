"""Layered and cascade networks. A network is a shape and one flat vector of parameters."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.kernels.lanes import LANES
from arena.players.seat import (
    ACTIVATIONS,
    CASCADE,
    HEURISTIC,
    LAYERED,
    MAX_HIDDEN_LAYERS,
    Design,
    round_up,
)
from ratings.errors import InputError

if TYPE_CHECKING:
    from arena.games.game import Game

Floats = NDArray[np.float32]

MAX_NODES = 1024
MAX_PARAMETERS = 2_000_000


class Network(ABC):
    kind: ClassVar[str]
    parameters: Floats
    piece_difference: float = 0.0
    """The weight with which the sum of the inputs is wired straight to the output."""

    def __post_init__(self) -> None:
        parameters = np.ascontiguousarray(self.parameters, np.float32)
        if parameters.shape != (self.parameter_count,):
            raise InputError(
                f"{self.describe()} has {self.parameter_count} parameters, not {parameters.size}."
            )
        object.__setattr__(self, "parameters", parameters)

    def with_parameters(self, parameters: ArrayLike) -> Self:
        return replace(self, parameters=parameters)  # type: ignore[type-var]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self.to_data() == other.to_data()

    @property
    @abstractmethod
    def parameter_count(self) -> int: ...

    @property
    @abstractmethod
    def design(self) -> Design: ...

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def to_data(self) -> dict[str, Any]:
        """The `network` field of a player file."""

    @abstractmethod
    def check_plays(self, game: Game) -> None:
        """Raise InputError unless this network can evaluate the game's boards."""

    def kernel_parameters(self) -> Floats:
        """The parameters in the order that `design` reads them."""
        return self.parameters


def listed(values: Floats) -> Any:
    """Nested lists of the shortest decimals that read back as the same float32."""
    return values.astype(str).astype(float).tolist()


def _check_ends(network: Network, inputs: int, outputs: int, game: Game) -> None:
    if (inputs, outputs) != (game.inputs, 1):
        raise InputError(
            f"{game.title} needs a network with {game.inputs} inputs and 1 output; "
            f"this one ({network.describe()}) has {inputs} and {outputs}."
        )


def _check_shape(activation: str, nodes: Sequence[int], parameters: int) -> None:
    if activation not in ACTIVATIONS:
        raise InputError(f"There is no activation {activation!r}; choose from {', '.join(ACTIVATIONS)}.")
    if not all(1 <= count <= MAX_NODES for count in nodes):
        raise InputError(f"A layer has 1 to {MAX_NODES} nodes, not {list(nodes)}.")
    if parameters > MAX_PARAMETERS:
        raise InputError(f"A network has at most {MAX_PARAMETERS:,} parameters, not {parameters:,}.")


@dataclass(frozen=True, eq=False)
class Layered(Network):
    """Fully connected. Parameters: for each layer, `weights[input][output]` and then the biases."""

    kind: ClassVar[str] = "layered"
    sizes: tuple[int, ...]
    activation: str
    parameters: Floats = field(repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "sizes", tuple(map(int, self.sizes)))
        layered_design(self.sizes, self.activation)
        super().__post_init__()

    @classmethod
    def zeros(cls, sizes: Sequence[int], activation: str = "sigmoid") -> Layered:
        layered_design(tuple(sizes), activation)
        return cls(tuple(sizes), activation, np.zeros(_layered_count(tuple(sizes)), np.float32))

    @classmethod
    def from_layers(
        cls, layers: Sequence[tuple[ArrayLike, ArrayLike]], activation: str = "sigmoid"
    ) -> Layered:
        sizes = (np.shape(layers[0][0])[0], *(np.size(biases) for _, biases in layers))
        return cls(sizes, activation, np.concatenate([part for layer in layers for part in layer], axis=None))

    @property
    def layers(self) -> list[tuple[Floats, Floats]]:
        """Each layer's weights and biases, as views of the parameters."""
        layers, start = [], 0
        for inputs, nodes in pairwise(self.sizes):
            layer = self.parameters[start : start + (inputs + 1) * nodes].reshape(inputs + 1, nodes)
            layers.append((layer[:-1], layer[-1]))
            start += layer.size
        return layers

    @property
    def inputs(self) -> int:
        return self.sizes[0]

    @property
    def outputs(self) -> int:
        return self.sizes[-1]

    @property
    def parameter_count(self) -> int:
        return _layered_count(self.sizes)

    @property
    def design(self) -> Design:
        return layered_design(self.sizes, self.activation)

    def describe(self) -> str:
        return f"{'-'.join(map(str, self.sizes))} {self.activation if len(self.sizes) > 2 else 'linear'}"

    def to_data(self) -> dict[str, Any]:
        layers = [{"weights": listed(weights), "biases": listed(biases)} for weights, biases in self.layers]
        return {"kind": self.kind, "activation": self.activation, "layers": layers}

    def check_plays(self, game: Game) -> None:
        _check_ends(self, self.inputs, self.outputs, game)


@lru_cache(4096)
def _layered_count(sizes: tuple[int, ...]) -> int:
    return sum((inputs + 1) * nodes for inputs, nodes in pairwise(sizes))


@lru_cache(4096)
def layered_design(sizes: tuple[int, ...], activation: str) -> Design:
    if not 0 <= len(sizes) - 2 <= MAX_HIDDEN_LAYERS:
        raise InputError(f"A network has 0 to {MAX_HIDDEN_LAYERS} hidden layers, not {len(sizes) - 2}.")
    _check_shape(activation, sizes[1:], _layered_count(sizes))
    padded = [round_up(size, LANES) for size in sizes[1:]]
    tail_floats = sum((inputs + LANES) * nodes for inputs, nodes in pairwise(padded))
    return Design.of(LAYERED, activation, sizes, sizes[1], tail_floats)


@dataclass(frozen=True, eq=False)
class Cascade(Network):
    """Fahlman and Lebiere's: each node sees the inputs and every earlier hidden node.

    Parameters, so that a new node appends its own: `weights[input][output]` and the outputs' biases;
    then for each hidden node its weights from the inputs, its bias, its weights from the earlier hidden
    nodes, and its weights to the outputs.
    """

    kind: ClassVar[str] = "cascade"
    inputs: int
    hidden: int
    outputs: int
    activation: str
    parameters: Floats = field(repr=False)

    def __post_init__(self) -> None:
        _cascade_design(self.inputs, self.hidden, self.outputs, self.activation)
        super().__post_init__()

    @classmethod
    def zeros(cls, inputs: int, hidden: int, outputs: int, activation: str = "tanh") -> Cascade:
        _cascade_design(inputs, hidden, outputs, activation)
        return cls(
            inputs, hidden, outputs, activation, np.zeros(_cascade_count(inputs, hidden, outputs), np.float32)
        )

    @property
    def species(self) -> list[Floats]:
        """The direct weights and then each hidden node's, as views of the parameters."""
        ends = [_cascade_count(self.inputs, node, self.outputs) for node in range(self.hidden)]
        return np.split(self.parameters, ends)

    @property
    def parameter_count(self) -> int:
        return _cascade_count(self.inputs, self.hidden, self.outputs)

    @property
    def design(self) -> Design:
        return _cascade_design(self.inputs, self.hidden, self.outputs, self.activation)

    def describe(self) -> str:
        return f"{self.inputs}-{self.hidden}-{self.outputs} {self.activation} cascade"

    def to_data(self) -> dict[str, Any]:
        direct, *nodes = map(listed, self.species)
        rows = [direct[start : start + self.outputs] for start in range(0, len(direct), self.outputs)]
        hidden = [
            {
                "weights": node[: self.inputs] + node[self.inputs + 1 : -self.outputs],
                "bias": node[self.inputs],
                "outputs": node[-self.outputs :],
            }
            for node in nodes
        ]
        return {
            "kind": self.kind,
            "activation": self.activation,
            "weights": rows[:-1],
            "biases": rows[-1],
            "hidden": hidden,
        }

    def check_plays(self, game: Game) -> None:
        _check_ends(self, self.inputs, self.outputs, game)


def _cascade_count(inputs: int, hidden: int, outputs: int) -> int:
    return (inputs + 1) * (hidden + outputs) + hidden * outputs + hidden * (hidden - 1) // 2


@lru_cache(4096)
def _cascade_design(inputs: int, hidden: int, outputs: int, activation: str) -> Design:
    _check_shape(activation, (hidden + outputs, outputs), _cascade_count(inputs, hidden, outputs))
    return Design.of(
        CASCADE, activation, (inputs, hidden, outputs), hidden + outputs, hidden * (hidden + outputs)
    )


_HEURISTIC_DESIGN = Design.of(HEURISTIC, "relu", (0, 1), 0, 0)


@dataclass(frozen=True, eq=False)
class Heuristic(Network):
    """Stands for the game's hand-written evaluation, which has nothing to evolve."""

    kind: ClassVar[str] = "heuristic"
    parameters: Floats = field(default_factory=lambda: np.empty(0, np.float32), repr=False)

    @property
    def parameter_count(self) -> int:
        return 0

    @property
    def design(self) -> Design:
        return _HEURISTIC_DESIGN

    def describe(self) -> str:
        return "hand-written evaluation"

    def to_data(self) -> dict[str, Any]:
        return {"kind": self.kind}

    def check_plays(self, game: Game) -> None:
        return
