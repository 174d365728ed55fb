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
from arena.players.packing import padded
from arena.players.seat import BLOCK, HEURISTIC, N_TUPLE

_INDEX_BIAS_BITS = int(np.float32(INDEX_BIAS).view(np.int32))
_CHANGES = np.array([-2, -1, 0, 1, 2], np.float32)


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
    changed = was_own ^ own | was_other ^ other
    while changed:
        bit, changed = lowest_bit(changed), without_lowest(changed)
        change = (own >> bit & 1) - (other >> bit & 1) - (was_own >> bit & 1) + (was_other >> bit & 1)
        sums = multiply_add(load_four(rows + bit * stride), address(_CHANGES)[change + 2], sums)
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


@routine
def _evaluate_boards(seat: Record, work: Workspace, boards: Pointer, count: int, values: Pointer) -> None:
    weights, stride, width = work.weights, seat.stride, padded(seat.width)
    sums, rows, king_rows = weights + seat.sums, weights + seat.rows, weights + seat.king_rows
    was_own, was_other, was_kings = seat.own, seat.other, seat.kings
    is_n_tuple, symmetric, fixed_colours = seat.kind == N_TUPLE, seat.symmetric, seat.fixed_colours
    for row in range(count):
        own, other, kings = boards[3 * row], boards[3 * row + 1], boards[3 * row + 2]
        if fixed_colours and count_bits(own | other) & 1 == 0:
            own, other = other, own
        if symmetric:
            own, other = smallest_image(work, own, other)
        batch_row = sums if is_n_tuple else weights + row * width
        for node in range(0, stride, BLOCK):
            block = _follow(load_four(sums + node), rows + node, stride, was_own, was_other, own, other)
            if kings | was_kings:
                block = _follow(
                    block,
                    king_rows + node,
                    stride,
                    was_own & was_kings,
                    was_other & was_kings,
                    own & kings,
                    other & kings,
                )
            store(sums + node, block)
            store(batch_row + node, block)
        was_own, was_other, was_kings = own, other, kings
        if is_n_tuple:
            values[row] = _look_up(weights + seat.parameters, as_integers(sums), seat.width)
    seat.own, seat.other, seat.kings = was_own, was_other, was_kings
    if not is_n_tuple:
        finish(seat, weights, weights, count, values)
    # All the boards are of one ply, so the last one tells who moved.
    for row in range(count if fixed_colours and count_bits(was_own | was_other) & 1 == 0 else 0):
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
