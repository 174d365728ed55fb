"""What compiled code may ask of any game.

A game is a NamedTuple of integers, its state, and a module of pure functions over it. The functions
here have the same names; when a kernel is compiled for a state, each call becomes that game's own.
Those with a body are defaults that a game may leave out. Sides alternate strictly, so a pass is a move.
"""

import sys
from typing import Any, TypeAlias

from numba.extending import overload

from arena.kernels import INNER_OPTIONS, Function, inline
from arena.kernels.pointers import Pointer

State: TypeAlias = Any

# A result, for the side to move.
LOSS, DRAW, WIN, UNDECIDED = -1, 0, 1, 2
MAX_MOVES = 128
NEVER = 1 << 30


def _rule(default: Function) -> Function:
    def own_version(state: Any, *args: Any) -> Any:
        own = getattr(sys.modules[state.instance_class.__module__], default.__name__, None)
        return own.py_func if own else default

    overload(default, jit_options=INNER_OPTIONS | {"forceinline": True}, strict=False)(own_version)
    return default


@_rule
def list_moves(state: State, moves: Pointer) -> int:
    """Write an unfinished game's moves in board order, and return how many there are."""
    raise NotImplementedError


@_rule
def play(state: State, move: int) -> State:
    raise NotImplementedError


@_rule
def result(state: State) -> int:
    """LOSS, DRAW or WIN for the side to move, or UNDECIDED."""
    raise NotImplementedError


@_rule
def board(state: State) -> tuple[int, int, int]:
    """What a network sees: the pieces of the side that just moved, the other's, and the kings of both."""
    raise NotImplementedError


@_rule
def key(state: State) -> int:
    """A hash of the pieces and the side to move."""
    raise NotImplementedError


@_rule
def heuristic(state: State) -> float:
    """A hand-written value for the side that just moved. The reference opponents play by it."""
    return 0.0


@_rule
def must_continue(state: State) -> bool:
    """Whether a search has to look further before it evaluates, as when a capture is pending."""
    return False


@_rule
def list_sensible_moves(state: State, moves: Pointer) -> int:
    """Like `list_moves`, but may leave out moves that a search of two plies proves no better."""
    return list_moves(state, moves)


@_rule
def end_in_reach(state: State) -> bool:
    """Whether a search to the end of the game is worth trying."""
    return False


@_rule
def quiet_plies(state: State) -> int:
    """Plies since the last move that made progress. Positions can repeat only within them."""
    return 0


@_rule
def quiet_limit(state: State) -> int:
    """The number of quiet plies that draws the game."""
    return NEVER


@inline
def times_seen(keys: Pointer, ply: int, since: int) -> int:
    """How often the position at `ply` has stood on the board, from ply `since` on."""
    seen = 0
    for earlier in range(ply, since - 1, -2):
        seen += keys[earlier] == keys[ply]
    return seen


@inline
def judge(state: State, keys: Pointer, ply: int) -> int:
    """Add the state to the game's `keys` and give its result, with the draws by rule."""
    keys[ply] = key(state)
    verdict = result(state)
    quiet = quiet_plies(state)
    if verdict != UNDECIDED or quiet == 0:
        return verdict
    return DRAW if quiet >= quiet_limit(state) or times_seen(keys, ply, ply - quiet) >= 3 else UNDECIDED
