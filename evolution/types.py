"""The values that pass between algorithms, problems and the engine."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from arena.games.game import Game
    from arena.players import Network

Array: TypeAlias = NDArray[Any]
Random: TypeAlias = np.random.Generator

# Plain data: JSON values, numpy arrays and networks, nested in lists and in dicts with string keys.
# A tuple comes back from a checkpoint as a list.
State: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Task:
    """All that an algorithm may know of its problem."""

    inputs: int
    outputs: int = 1
    game: Game | None = None
    # Whether one network's fitness varies between generations, so that the best seen may be a fluke.
    noisy: bool = False


@dataclass(frozen=True)
class Variants(Sequence["Network"]):
    """Networks of one shape, a row of `parameters` each. A problem can score them without building each."""

    template: Network
    parameters: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.parameters)

    @overload
    def __getitem__(self, index: int) -> Network: ...
    @overload
    def __getitem__(self, index: slice) -> Variants: ...
    def __getitem__(self, index: int | slice) -> Network | Variants:
        if isinstance(index, slice):
            return Variants(self.template, self.parameters[index])
        return self.template.with_parameters(self.parameters[index].copy())
