"""What a player thinks of a position, for every kind of network."""

import numpy as np

from arena.games import rules
from arena.games.rules import State
from arena.kernels import inline, routine
from arena.kernels.bits import count_bits, lowest_bit, shift_right, variable, without_lowest
from arena.kernels.lanes import Lanes, load_four, multiply_add, store
from arena.kernels.pointers import Pointer, Record, address, as_integers
from arena.players.forward import finish
from arena.players.lineup import Workspace
from arena.players.n_tuple import INDEX_BIAS
from arena.players.packing import pitch_of
from arena.players.seat import BLOCK, HEURISTIC, N_TUPLE

_INDEX_BIAS_BITS = int(np.float32(INDEX_BIAS).view(np.int32))
_CHANGES = np.array([-1, 1, -2, 2], np.float32)


@inline
def smallest_image(work: Workspace, own: int, other: int) -> tuple[int, int]:
    """One board to stand for all that differ from it only by symmetry."""
    smallest = own, other
    for symmetry in range(work.symmetries):
        table, own_left, other_left = work.images + symmetry * 8 * 256, own, other
        own_image = other_image = 0
        while own_left | other_left:
            own_image |= table[own_left & 255]
            other_image |= table[other_left & 255]
            table, own_left, other_left = table + 256, shift_right(own_left, 8), shift_right(other_left, 8)
        if (own_image < smallest[0]) | ((own_image == smallest[0]) & (other_image < smallest[1])):
            smallest = own_image, other_image
    return smallest


@inline
def _follow(
    sums: Lanes, rows: Pointer, stride: int, was_own: int, was_other: int, own: int, other: int
) -> Lanes:
    """Bring a block of first-layer sums from one board to another, by the squares that differ."""
    rose, flipped = own & ~was_own | was_other & ~other, own & was_other | other & was_own
    changed = was_own ^ own | was_other ^ other
    while changed:
        bit, changed = lowest_bit(changed), without_lowest(changed)
        change = address(_CHANGES)[2 * (flipped >> bit & 1) + (rose >> bit & 1)]
        sums = multiply_add(load_four(rows + bit * stride), change, sums)
    return sums


@inline
def _look_up(tables: Pointer, indices: Pointer, count: int) -> float:
    first = second = third = fourth = np.float32(0)
    for _ in range(count & 3):
        first, indices = first + tables[indices[0] - _INDEX_BIAS_BITS], indices + 1
    for _ in range(count >> 2):
        first += tables[indices[0] - _INDEX_BIAS_BITS]
        second += tables[indices[1] - _INDEX_BIAS_BITS]
        third += tables[indices[2] - _INDEX_BIAS_BITS]
        fourth += tables[indices[3] - _INDEX_BIAS_BITS]
        indices += 4
    return (first + second) + (third + fourth)  # type: ignore[return-value]


@inline
def _change_view(seat: Record, work: Workspace, boards: Pointer, count: int, swap_colours: bool) -> None:
    for row in range(count):
        own, other = boards[3 * row + swap_colours], boards[3 * row + 1 - swap_colours]
        boards[3 * row], boards[3 * row + 1] = (
            smallest_image(work, own, other) if seat.symmetric else (own, other)
        )


@routine
def _first_layer(seat: Record, weights: Pointer, boards: Pointer, count: int, pitch: int) -> None:
    """Each board's sums, as rows at the start of scratch space."""
    stride, sums = seat.stride, weights + seat.sums
    # The last block spills into the next row, so it goes first.
    for node in range(stride - BLOCK, -1, -BLOCK):
        block, rows, board, row = load_four(sums + node), weights + seat.rows + node, boards, weights + node
        was_own, was_other, was_kings = seat.own, seat.other, seat.kings
        for _ in range(count):
            own, other, kings = board[0], board[1], board[2]
            block = _follow(block, rows, stride, was_own, was_other, own, other)
            if kings | was_kings:
                was_own, was_other, king_rows = (
                    was_own & was_kings,
                    was_other & was_kings,
                    weights + seat.king_rows,
                )
                block = _follow(
                    block, king_rows + node, stride, was_own, was_other, own & kings, other & kings
                )
            store(row, block)
            was_own, was_other, was_kings, board, row = own, other, kings, board + 3, row + pitch
        store(sums + node, block)
    last = boards + 3 * (count - 1)
    seat.own, seat.other, seat.kings = last[0], last[1], last[2]


@routine
def _evaluate_boards(seat: Record, work: Workspace, boards: Pointer, count: int, values: Pointer) -> None:
    weights, pitch = work.weights, pitch_of(seat.width)
    # All the boards are of one ply, so any one tells who moved.
    swap_colours = seat.fixed_colours != 0 and count_bits(boards[0] | boards[1]) & 1 == 0
    if swap_colours or seat.symmetric:
        _change_view(seat, work, boards, count, swap_colours)
    _first_layer(seat, weights, boards, count, pitch)
    if seat.kind == N_TUPLE:
        for row in range(count):
            values[row] = _look_up(weights + seat.parameters, as_integers(weights + row * pitch), seat.width)
    else:
        finish(seat, weights, weights, count, values)
    for row in range(count if swap_colours else 0):
        values[row] = -values[row]
    for row in range(count if seat.piece_difference else 0):
        own, other, kings = boards[3 * row], boards[3 * row + 1], boards[3 * row + 2]
        more_kings = count_bits(own & kings) - count_bits(other & kings)
        difference = count_bits(own) - count_bits(other) + (seat.king_value - 1) * more_kings
        values[row] += seat.piece_difference * difference


@inline
def evaluate(state: State, seat: Record, work: Workspace) -> float:
    """The position's value for the side that just moved."""
    boards, value = address(work.desk.boards), address(work.desk.leaf_value)
    if seat.kind == HEURISTIC:
        value[0] = rules.heuristic(state)
    else:
        boards[0], boards[1], boards[2] = rules.board(state)
        _evaluate_boards(seat, work, boards, variable(1), value)
    return float(value[0])


@routine
def evaluate_moves(
    state: State, moves: Pointer, count: int, seat: Record, work: Workspace, by_hand: int, values: Pointer
) -> None:
    """Each move's value for its player: by the seat's own evaluation, or else the hand-written one."""
    boards, by_hand = address(work.desk.boards), by_hand | (seat.kind == HEURISTIC)
    for index in range(count):
        after = rules.play(state, moves[index])
        if by_hand:
            values[index] = rules.heuristic(after)
        else:
            boards[3 * index], boards[3 * index + 1], boards[3 * index + 2] = rules.board(after)
    if not by_hand:
        _evaluate_boards(seat, work, boards, count, values)
