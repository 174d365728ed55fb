"""What all networks share. A network is a shape and one flat vector of parameters."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.players.compiled.seat import (
    ACTIVATIONS,
    Design,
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


def check_ends(network: Network, inputs: int, outputs: int, game: Game) -> None:
    if (inputs, outputs) != (game.inputs, 1):
        raise InputError(
            f"{game.title} needs a network with {game.inputs} inputs and 1 output; "
            f"this one ({network.describe()}) has {inputs} and {outputs}."
        )


def check_shape(activation: str, inputs: int, nodes: Sequence[int], parameters: int) -> None:
    if activation not in ACTIVATIONS:
        raise InputError(f"There is no activation {activation!r}; choose from {', '.join(ACTIVATIONS)}.")
    if inputs < 1:
        raise InputError("A network needs at least one input.")
    if not all(1 <= count <= MAX_NODES for count in nodes):
        raise InputError(f"A layer has 1 to {MAX_NODES} nodes, not {list(nodes)}.")
    if parameters > MAX_PARAMETERS:
        raise InputError(f"A network has at most {MAX_PARAMETERS:,} parameters, not {parameters:,}.")
