"""The memory that one thread needs to play."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.games.game import MAX_QUIET_LIMIT
from arena.games.rules import MAX_MOVES
from arena.kernels import inline, macro
from arena.kernels.pointers import Pointer, Record, address, aligned_zeros
from arena.players.networks import Floats
from arena.players.player import MAX_DEPTH

MAX_PLY = MAX_DEPTH + 32
"""The deepest search, with room for a sequence of captures past its horizon."""
HISTORY_SLOTS = 256
LEAF_BITS = 12

# An entry of the transposition table. Its stamp holds the iteration, the depth and the kind of bound.
ENTRY = np.dtype([("check", "i8"), ("value", "f4"), ("stamp", "u2"), ("best", "u2")])
# A board that was evaluated lately. The seat is named by where its sums lie.
LEAF = np.dtype([("board", "i8", 3), ("seat", "i4"), ("value", "f4", (1,))])
# What a search writes down as it goes.
DESK = np.dtype(
    [
        ("searches", "i8"),
        ("iteration", "i8"),
        ("depth", "i8"),
        ("nodes", "i8"),
        ("node_limit", "i8"),
        ("table_mask", "i8"),
        # Another thread counts the alarms that have rung; the search stops at more than its patience.
        ("alarms", "i8"),
        ("patience", "i8"),
        ("stopped", "i8"),
        ("solving", "i8"),
        ("met_horizon", "i8"),
        ("repeat_count", "i8"),
        ("repeats", "i8", MAX_QUIET_LIMIT),
        ("boards", "i8", 3 * MAX_MOVES),
        ("values", "f4", MAX_MOVES),
        ("trial_values", "f4", MAX_MOVES),
        ("history", "f4", 2 * HISTORY_SLOTS),
        ("variation_length", "i8"),
        ("variation", "i8", MAX_PLY),
        ("line_lengths", "i8", MAX_PLY),
        ("lines", "i8", MAX_PLY * MAX_PLY),
        ("moves", "i8", MAX_PLY * MAX_MOVES),
        ("priorities", "f4", MAX_PLY * MAX_MOVES),
    ]
)


class Lineup(NamedTuple):
    seats: NDArray[np.void]
    weights: Floats
    """Scratch space, then each seat's layers."""
    images: NDArray[np.int64]
    table: NDArray[np.void]
    leaves: NDArray[np.void]
    desks: NDArray[np.void]

    def copy(self) -> "Lineup":
        """For another thread: playing changes the seats' sums, the table and the desk."""
        weights = aligned_zeros(len(self.weights))
        weights[:] = self.weights
        return Lineup(self.seats.copy(), weights, self.images, *blank_memory(len(self.table)))


class Workspace(NamedTuple):
    """A lineup as compiled code passes it around."""

    weights: Pointer
    images: Pointer
    symmetries: int
    table: Pointer
    leaves: Pointer
    desk: Record


@macro
def open_workspace(lineup: Lineup) -> Workspace:
    images = lineup.images
    return Workspace(
        address(lineup.weights),
        address(images),
        len(images),
        address(lineup.table),
        address(lineup.leaves),
        lineup.desks[0],
    )


def blank_memory(entries: int) -> tuple[NDArray[np.void], NDArray[np.void], NDArray[np.void]]:
    return np.zeros(entries, ENTRY), np.zeros(1 << LEAF_BITS, LEAF), np.zeros(1, DESK)


@inline
def table_entries(seat: Record) -> int:
    """Set by the player alone, because a search limited by nodes depends on it."""
    bits = min(19, 4 + 2 * seat.depth)
    while 0 < 2 * seat.nodes < 1 << bits:
        bits -= 1
    return 1 << bits
