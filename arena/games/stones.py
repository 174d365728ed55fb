"""What the games of placed stones share: a state of two bitboards, `mover` and `waiter`."""

from collections.abc import Callable, Sequence

from arena.games.rules import State
from arena.kernels import inline
from arena.kernels.bits import fingerprint


@inline
def board(state: State) -> tuple[int, int, int]:
    return state.waiter, state.mover, 0


@inline
def key(state: State) -> int:
    return fingerprint(state.mover, state.waiter)


def cells_at(bits: Sequence[int]) -> Callable[[State, int], tuple[int, ...]]:
    """The function that reads a state's cells, given the bit of each."""

    def cells(state: State, side: int) -> tuple[int, ...]:
        first, second = (state.waiter, state.mover) if side else (state.mover, state.waiter)
        return tuple((first >> bit & 1) - (second >> bit & 1) for bit in bits)

    return cells
