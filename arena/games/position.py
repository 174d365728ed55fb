"""A game in progress, as an immutable value."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from arena.games import IllegalMoveError, rules
from arena.games.grid import Cells
from arena.games.rules import DRAW, MAX_MOVES, UNDECIDED, State
from arena.kernels.pointers import address

if TYPE_CHECKING:
    from arena.games.game import Game

_NO_MOVE = -1


@dataclass(frozen=True)
class Position:
    game: Game = field(repr=False)
    state: State = field(repr=False)
    moves: tuple[str, ...]
    outcome: int | None
    """1 if the first player won, -1 if the second did, 0 for a draw, None while the game goes on."""
    keys: NDArray[np.int64] = field(repr=False, compare=False)
    """A hash of each position so far, for draws by repetition."""
    codes: dict[str, int] = field(repr=False, compare=False)
    """Each legal move's number in the compiled rules."""

    @classmethod
    def first(cls, game: Game, state: State) -> Position:
        return cls._reached(game, state, _NO_MOVE, (), np.empty(0, np.int64))

    @classmethod
    def _reached(
        cls, game: Game, before: State, code: int, moves: tuple[str, ...], earlier_keys: NDArray[np.int64]
    ) -> Position:
        keys, codes = np.empty(len(earlier_keys) + 1, np.int64), np.empty(MAX_MOVES, np.int64)
        keys[:-1] = earlier_keys
        state, verdict, count = game.run(_advance, before, code, keys, codes)
        outcome = None if verdict == UNDECIDED else -verdict if len(moves) % 2 else verdict
        return cls(game, state, moves, outcome, keys, {game.notation(c): c for c in codes[:count].tolist()})

    @property
    def mover(self) -> int:
        """0 when the first player is to move, 1 when the second is."""
        return len(self.moves) % 2

    @property
    def legal_moves(self) -> tuple[str, ...]:
        return tuple(self.codes)

    @cached_property
    def cells(self) -> tuple[int, ...]:
        return self.game.cells(self.state, self.mover)

    @property
    def winning_cells(self) -> Cells:
        lines = self.game.winning_lines if self.outcome else ()
        won = [line for line in lines if all(self.cells[cell] == self.outcome for cell in line)]
        return tuple(sorted({cell for line in won for cell in line}))

    def code(self, move: str) -> int:
        if self.outcome is not None:
            raise IllegalMoveError(f"{move[:40]!r} comes after the end of the game.")
        if move not in self.codes:
            number, legal = len(self.moves) + 1, " ".join(self.codes)
            raise IllegalMoveError(f"{move[:40]!r} is not legal as move {number}; choose from {legal}.")
        return self.codes[move]

    def path(self, move: str) -> Cells:
        return self.game.path(self.state, self.code(move))

    def after(self, move: str) -> Position:
        return self._reached(self.game, self.state, self.code(move), (*self.moves, move), self.keys)

    def played_on(self) -> Position:
        """This position, with a draw by repetition or lack of progress waived."""
        if self.outcome != DRAW or "quiet_plies" not in self.state._fields:
            return self
        return replace(self.first(self.game, self.state._replace(quiet_plies=0)), moves=self.moves)

    def __str__(self) -> str:
        marks, width = "".join(".xXOo"[cell] for cell in self.cells), self.game.columns
        return "\n".join(" ".join(marks[start : start + width]) for start in range(0, len(marks), width))


def _advance(
    state: State, move: int, keys: NDArray[np.int64], moves: NDArray[np.int64]
) -> tuple[State, int, int]:
    if move != _NO_MOVE:
        state = rules.play(state, move)
    verdict = rules.judge(state, address(keys), len(keys) - 1)
    return state, verdict, rules.list_moves(state, address(moves)) if verdict == UNDECIDED else 0
