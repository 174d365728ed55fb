"""Players gathered into flat arrays, with the memory that one thread needs to play them."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.games.game import MAX_QUIET_LIMIT, Game
from arena.games.rules import MAX_MOVES
from arena.kernels import inline, kernel, macro
from arena.kernels.pointers import Pointer, Record, address, aligned_zeros
from arena.players.blondie import Blondie
from arena.players.forward import scratch_floats
from arena.players.networks import Floats
from arena.players.packing import make_exact, pack
from arena.players.player import MAX_DEPTH, Player
from arena.players.seat import CASCADE, LAYERED, N_TUPLE, SEAT

MAX_PLY = MAX_DEPTH + 32
"""The deepest search, with room for a sequence of captures past its horizon."""
CUTOFF_SLOTS = 256

# An entry of the transposition table. Its stamp holds the iteration, the depth and the kind of bound.
ENTRY = np.dtype([("check", "i8"), ("value", "f4"), ("stamp", "u2"), ("best", "u2")])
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
        ("leaf_value", "f4", 2),
        ("cutoffs", "f4", 2 * CUTOFF_SLOTS),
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
    """Scratch space, then each seat's layers, then the parameters as given."""
    images: NDArray[np.int64]
    table: NDArray[np.void]
    desks: NDArray[np.void]

    def copy(self) -> "Lineup":
        """For another thread: playing changes the seats' sums, the table and the desk."""
        weights = aligned_zeros(len(self.weights))
        weights[:] = self.weights
        return Lineup(
            self.seats.copy(), weights, self.images, np.zeros(len(self.table), ENTRY), np.zeros(1, DESK)
        )


class Workspace(NamedTuple):
    """A lineup as compiled code passes it around."""

    weights: Pointer
    images: Pointer
    symmetries: int
    table: Pointer
    desk: Record


@macro
def open_workspace(lineup: Lineup) -> Workspace:
    images = lineup.images
    return Workspace(
        address(lineup.weights), address(images), len(images), address(lineup.table), lineup.desks[0]
    )


def line_up(game: Game, players: Sequence[Player]) -> Lineup:
    designs = [player.network.design for player in players]
    parameters = [player.network.kernel_parameters() for player in players]
    end = scratch_floats(max(design.widest for design in designs))
    shared = {id(design): design.shared_rows for design in designs if design.shared_rows is not None}
    shared_at = {}
    for identity, shared_rows in shared.items():
        shared_at[identity], end = end, end + len(shared_rows)

    bits, planes = game.bits, 1 + game.has_kings
    records, given = [], 0
    for player, design, own in zip(players, designs, parameters, strict=True):
        network = player.network
        if design.shared_rows is None:
            rows, king_rows, sums = end, end + bits * design.stride, end + planes * bits * design.stride
        else:
            rows, king_rows, sums = shared_at[id(design)], shared_at[id(design)], end
        records.append(
            design.seat(
                (given, rows, king_rows, sums, sums + design.stride),
                network.king_value if isinstance(network, Blondie) else player.king_value,
                network.piece_difference,
                player.symmetric,
                player.fixed_colours,
                player.depth,
                player.nodes or 0,
                player.noise,
            )
        )
        end, given = sums + design.stride + design.tail_floats, given + len(own)

    weights = aligned_zeros(end + given)
    np.concatenate(parameters, out=weights[end:])
    for identity, shared_rows in shared.items():
        weights[shared_at[identity] :][: len(shared_rows)] = shared_rows
    seats = np.frombuffer(bytearray().join(records), SEAT)
    entries = _prepare(seats, weights, end, np.array(game.input_bits), bits, game.has_kings)
    return Lineup(seats, weights, _byte_images(game), np.zeros(entries, ENTRY), np.zeros(1, DESK))


@inline
def table_entries(seat: Record) -> int:
    """Set by the player alone, because a search limited by nodes depends on it."""
    bits = min(19, 4 + 2 * seat.depth)
    while 0 < 2 * seat.nodes < 1 << bits:
        bits -= 1
    return 1 << bits


@kernel
def _prepare(
    seats: NDArray[np.void],
    buffer: Floats,
    parameters_at: int,
    input_bits: NDArray[np.int64],
    bits: int,
    has_kings: bool,
) -> int:
    """Pack every seat, and return the size of transposition table that they need."""
    weights, entries = address(buffer), 1
    for seat in seats:
        seat.parameters += parameters_at
        entries = max(entries, table_entries(seat))
        if seat.kind in (LAYERED, CASCADE):
            pack(seat, weights, weights + seat.parameters, address(input_bits))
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
