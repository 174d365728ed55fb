"""Players gathered into flat arrays, with the memory that one thread needs to play them."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.games.game import MAX_QUIET_LIMIT, Game
from arena.games.rules import MAX_MOVES
from arena.kernels import inline, kernel, macro
from arena.kernels.pointers import Pointer, Record, address, aligned_zeros, floats_at
from arena.players.blondie import Blondie
from arena.players.forward import scratch_floats
from arena.players.networks import Floats
from arena.players.packing import make_exact, pack
from arena.players.player import MAX_DEPTH, Player
from arena.players.seat import CASCADE, LAYERED, N_TUPLE, SEAT
from arena.players.squad import Squad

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
        return Lineup(self.seats.copy(), weights, self.images, *_blank_memory(len(self.table)))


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


def line_up(game: Game, players: Sequence[Player]) -> Lineup:
    """The seats of n-tuple networks point into their parameters, so the players must outlive the lineup."""
    named = players.named if isinstance(players, Squad) else players
    designs = [player.network.design for player in named]
    parameters = [player.network.kernel_parameters() for player in named]
    end = scratch_floats(max(design.widest for design in designs))
    shared = {id(design): design.shared_rows for design in designs if design.shared_rows is not None}
    shared_at = {}
    for identity, shared_rows in shared.items():
        shared_at[identity], end = end, end + len(shared_rows)

    records = [
        design.seat(
            _place_of(own),
            shared_at.get(id(design), 0),
            player.network.king_value if type(player.network) is Blondie else player.king_value,
            player.network.piece_difference,
            player.symmetric,
            player.fixed_colours,
            player.depth,
            player.nodes or 0,
            player.noise,
        )
        for player, design, own in zip(named, designs, parameters, strict=True)
    ]
    if isinstance(players, Squad):
        records[0] *= len(players.parameters)
    seats = np.frombuffer(bytearray().join(records), SEAT)
    if isinstance(players, Squad):
        rows = players.parameters
        seats["parameters"][: len(rows)] = rows.ctypes.data + rows.strides[0] * np.arange(len(rows))

    weights = aligned_zeros(_lay_out(seats, end, game.bits, game.has_kings))
    for identity, shared_rows in shared.items():
        weights[shared_at[identity] :][: len(shared_rows)] = shared_rows
    entries = _prepare(seats, weights, np.array(game.input_bits), game.bits, game.has_kings)
    return Lineup(seats, weights, _byte_images(game), *_blank_memory(entries))


def _blank_memory(entries: int) -> tuple[NDArray[np.void], NDArray[np.void], NDArray[np.void]]:
    return np.zeros(entries, ENTRY), np.zeros(1 << LEAF_BITS, LEAF), np.zeros(1, DESK)


@kernel
def _place_of(parameters: Floats) -> int:
    """numpy's own way to an array's address takes five times as long."""
    return parameters.ctypes.data


@inline
def table_entries(seat: Record) -> int:
    """Set by the player alone, because a search limited by nodes depends on it."""
    bits = min(19, 4 + 2 * seat.depth)
    while 0 < 2 * seat.nodes < 1 << bits:
        bits -= 1
    return 1 << bits


@kernel
def _lay_out(seats: NDArray[np.void], end: int, bits: int, has_kings: bool) -> int:
    """Give each seat its place in the buffer from `end` on, and return the buffer's length."""
    for seat in seats:
        if seat.kind != N_TUPLE:
            seat.rows, end = end, end + bits * seat.stride
            seat.king_rows, end = end, end + has_kings * bits * seat.stride
        seat.sums, seat.tail = end, end + seat.stride
        end = seat.tail + seat.tail_floats
    return end


@kernel
def _prepare(
    seats: NDArray[np.void],
    buffer: Floats,
    input_bits: NDArray[np.int64],
    bits: int,
    has_kings: bool,
) -> int:
    """Pack every seat, and return the size of transposition table that they need."""
    weights, entries = address(buffer), 1
    for seat in seats:
        entries = max(entries, table_entries(seat))
        if seat.kind in (LAYERED, CASCADE):
            pack(seat, weights, floats_at(seat.parameters), address(input_bits))
            make_exact(seat, weights, bits, has_kings)
        elif seat.kind == N_TUPLE:
            for lookup in range(seat.stride):
                weights[seat.sums + lookup] = weights[seat.rows + bits * seat.stride + lookup]
    return entries


@cache
def _byte_images(game: Game) -> NDArray[np.int64]:
    """`[symmetry, byte of a bitboard, its value]`: where those bits go. The identity is left out."""
    targets = np.zeros((len(game.symmetries), 64), np.int64)
    targets[:, game.input_bits] = 1 << np.array(game.input_bits)[np.array(game.symmetries)]
    bits_of_value = np.arange(256) >> np.arange(8)[:, None] & 1
    images: NDArray[np.int64] = targets[1:].reshape(-1, 8, 8) @ bits_of_value
    return images
