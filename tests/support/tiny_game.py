"""Two in a row: on a strip of five cells, the first to own two neighbours wins."""

from typing import NamedTuple

from arena.games import stones
from arena.games.game import Game
from arena.games.grid import Grid
from arena.games.rules import DRAW, LOSS, UNDECIDED
from arena.kernels import inline

GRID = Grid(rows=1, columns=5)


class TwoInARow(NamedTuple):
    mover: int
    waiter: int


board, key = stones.board, stones.key


@inline
def list_moves(state, moves):
    count = 0
    for cell in range(5):
        if not (state.mover | state.waiter) >> cell & 1:
            moves[count] = cell
            count += 1
    return count


@inline
def play(state, move):
    return TwoInARow(state.waiter, state.mover | 1 << move)


@inline
def result(state):
    if state.waiter & state.waiter >> 1:
        return LOSS
    return DRAW if state.mover | state.waiter == 0b11111 else UNDECIDED


GAME = Game(
    name="two-in-a-row",
    sides=("X", "O"),
    grid=GRID,
    start=TwoInARow(0, 0),
    longest=5,
    input_bits=(0, 1, 2, 3, 4),
    notation=GRID.name,
    cells=stones.cells_at(range(5)),
    path=lambda state, move: (move,),
    symmetries=GRID.mirrors(),
)
