"""Many players that differ only in their parameters, without an object for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import overload

import numpy as np

from arena.players.networks import Floats
from arena.players.networks.blondie import Blondie
from arena.players.player import Player


@dataclass(frozen=True, eq=False)
class Squad(Sequence[Player]):
    """`template` once for each row of `parameters`, and then the `others`. Make one with `squad`."""

    template: Player
    parameters: Floats
    others: Sequence[Player]

    @property
    def named(self) -> list[Player]:
        return [self.template, *self.others]

    def __len__(self) -> int:
        return len(self.parameters) + len(self.others)

    @overload
    def __getitem__(self, index: int) -> Player: ...
    @overload
    def __getitem__(self, index: slice) -> list[Player]: ...
    def __getitem__(self, index: int | slice) -> Player | list[Player]:
        seat = range(len(self))[index]
        if isinstance(seat, range):
            return [self[each] for each in seat]
        if seat >= len(self.parameters):
            return self.others[seat - len(self.parameters)]
        return replace(self.template, network=self.template.network.with_parameters(self.parameters[seat]))


def squad(template: Player, parameters: Floats, others: Sequence[Player] = ()) -> Sequence[Player]:
    rows = np.ascontiguousarray(parameters, np.float32)
    if rows.ndim != 2 or rows.shape[1] != template.network.parameter_count:
        raise ValueError(f"{template.network.describe()} needs rows of its own parameters, not {rows.shape}.")
    players = Squad(template, rows, others)
    # Blondie's parameters are not the ones that the kernels read.
    return list(players) if isinstance(template.network, Blondie) else players
