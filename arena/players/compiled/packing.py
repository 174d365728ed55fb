"""Laying a network's parameters out for the forward pass: rows padded to whole vectors."""

import math

import numpy as np

from arena.kernels import inline, routine
from arena.kernels.lanes import LANES
from arena.kernels.pointers import Pointer, Record
from arena.players.compiled.dense import lay_tiles, padded, tile_floats
from arena.players.compiled.seat import CASCADE, LAYERED


@inline
def _copy(target: Pointer, source: Pointer, count: int, step: int = 1) -> None:
    while count:
        target[0] = source[0]
        target, source, count = target + 1, source + step, count - 1


@inline
def _pack_layers(seat: Record, source: Pointer, tail: Pointer) -> None:
    """A hidden layer becomes tiles; an output, its weights and its bias."""
    for layer in range(1, seat.hidden_layers):
        inputs, nodes = seat.sizes[layer], seat.sizes[layer + 1]
        lay_tiles(tail, (source, nodes), source + inputs * nodes, inputs, nodes)
        source, tail = source + (inputs + 1) * nodes, tail + tile_floats(inputs, nodes)
    inputs = seat.sizes[seat.hidden_layers]
    for output in range(seat.outputs if seat.hidden_layers else 0):
        _copy(tail, source + output, inputs, seat.outputs)
        tail[padded(inputs)] = source[inputs * seat.outputs + output]
        tail += padded(inputs) + LANES


@inline
def _pack_cascade(seat: Record, source: Pointer, weights: Pointer, row_of: Pointer) -> None:
    """Each hidden node gets a first-layer column, and each node a row of weights from the hidden nodes."""
    inputs, hidden, tail = seat.sizes[0], seat.sizes[1], weights + seat.tail
    for node in range(hidden):
        for row in range(inputs):
            weights[seat.rows + row_of[row] * seat.stride + node] = source[row]
        weights[seat.sums + node] = source[inputs]
        _copy(tail + node * hidden, source + inputs + 1, node)
        source += inputs + 1 + node
        for output in range(seat.outputs):
            tail[(hidden + output) * hidden + node] = source[output]
        source += seat.outputs


@routine
def pack(seat: Record, weights: Pointer, source: Pointer, row_of: Pointer) -> None:
    """Fill a layered or cascade seat from `source`. Input `i` takes the first layer's row `row_of[i]`."""
    inputs = seat.sizes[0]
    first_column = seat.sizes[1] if seat.kind == CASCADE else 0
    nodes = seat.width - first_column
    for row in range(inputs + 1):
        target = seat.sums if row == inputs else seat.rows + row_of[row] * seat.stride
        _copy(weights + target + first_column, source + row * nodes, nodes)
    if seat.kind == LAYERED:
        _pack_layers(seat, source + (inputs + 1) * nodes, weights + seat.tail)
    else:
        _pack_cascade(seat, source + (inputs + 1) * nodes, weights, row_of)


@routine
def make_exact(seat: Record, weights: Pointer, bits: int, has_kings: bool) -> None:
    """Round the first layer to a grid on which float32 adds without error, and fill in the kings' rows.

    Its sums can then follow a game piece by piece and never drift, so a board's value does not depend
    on the boards before it. The grid is 24 bits below the largest sum that any board can give.
    """
    rows, sums = weights + seat.rows, weights + seat.sums
    king_extra = seat.king_value - 1 if has_kings else 0.0
    largest = 2.0**-60
    for node in range(seat.width):
        total = 0.0
        for bit in range(bits):
            total += abs(rows[bit * seat.stride + node])
        largest = max(largest, total * (1 + abs(king_extra)) + abs(sums[node]))
    grid = np.float32(math.ldexp(1.0, math.frexp(largest * 1.001)[1] - 24))
    scale = np.float32(1) / grid
    for index in range(bits * seat.stride if has_kings else 0):
        weights[seat.king_rows + index] = rows[index] * king_extra
    # The rows, the kings' rows and the sums lie one after the other.
    for index in range(seat.tail - seat.rows):
        rows[index] = np.rint(rows[index] * scale) * grid
