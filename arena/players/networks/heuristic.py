"""The network that is none: a game's hand-written evaluation."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from arena.players.compiled.seat import (
    HEURISTIC,
    Design,
)
from arena.players.networks.base import Floats, Network

if TYPE_CHECKING:
    from arena.games.game import Game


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
