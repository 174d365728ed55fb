"""Cascade networks, which grow a node at a time."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from arena.players.compiled.seat import (
    CASCADE,
    Design,
)
from arena.players.networks.base import Floats, Network, check_ends, check_shape, listed

if TYPE_CHECKING:
    from arena.games.game import Game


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
            inputs, hidden, outputs, activation, np.zeros(cascade_count(inputs, hidden, outputs), np.float32)
        )

    @property
    def species(self) -> list[Floats]:
        """The direct weights and then each hidden node's, as views of the parameters."""
        ends = [cascade_count(self.inputs, node, self.outputs) for node in range(self.hidden)]
        return np.split(self.parameters, ends)

    @property
    def parameter_count(self) -> int:
        return cascade_count(self.inputs, self.hidden, self.outputs)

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
        check_ends(self, self.inputs, self.outputs, game)


def cascade_count(inputs: int, hidden: int, outputs: int) -> int:
    return (inputs + 1) * (hidden + outputs) + hidden * outputs + hidden * (hidden - 1) // 2


@lru_cache(4096)
def _cascade_design(inputs: int, hidden: int, outputs: int, activation: str) -> Design:
    check_shape(activation, inputs, (hidden + outputs, outputs), cascade_count(inputs, hidden, outputs))
    return Design.of(
        CASCADE, activation, (inputs, hidden, outputs), hidden + outputs, hidden * (hidden + outputs)
    )
