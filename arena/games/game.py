"""A game as Python sees it: its description, and the way into its compiled rules."""

import hashlib
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock

from arena.games import GAME_TITLES
from arena.games.grid import Cells, Grid
from arena.games.position import Position
from arena.games.rules import State
from arena.kernels import cache_folder, kernel
from ratings.errors import InputError

Opening = tuple[str, ...]

MAX_QUIET_LIMIT = 200


@dataclass(frozen=True)
class BookRecipe:
    """The book holds the positions after `plies` that a search of `depth` finds within `margin` of level."""

    plies: int
    depth: int
    margin: float


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    sides: tuple[str, str]
    grid: Grid
    start: State
    longest: int
    """No game has more plies."""
    input_bits: Cells
    """For each of a network's inputs, its bit in the boards that `board` returns."""
    notation: Callable[[int], str]
    cells: Callable[[State, int], tuple[int, ...]]
    """From a state and the side to move: 0 for empty, 1 the first player's, -1 the second's, ±2 kings."""
    path: Callable[[State, int], Cells]
    """The cells that a move names."""
    symmetries: tuple[Cells, ...]
    """Permutations of the inputs that leave the game as it is, the identity first."""
    winning_lines: tuple[Cells, ...] = ()
    has_kings: bool = False
    one_stone_a_ply: bool = False
    """Whether the number of pieces tells whose turn it is."""
    tuple_layouts: Mapping[str, tuple[Cells, ...]] = field(default_factory=dict)
    """Named sets of n-tuples over the inputs."""
    book: BookRecipe | None = None
    _kernels: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def title(self) -> str:
        return GAME_TITLES[self.name]

    @property
    def rows(self) -> int:
        return self.grid.rows

    @property
    def columns(self) -> int:
        return self.grid.columns

    @property
    def inputs(self) -> int:
        return len(self.input_bits)

    @property
    def bits(self) -> int:
        """The length of a bitboard."""
        return max(self.input_bits) + 1

    @property
    def source(self) -> Path:
        return Path(inspect.getfile(type(self.start)))

    @property
    def book_path(self) -> Path:
        return self.source.parent / "books" / f"{self.name}.txt"

    @cached_property
    def openings(self) -> tuple[Opening, ...]:
        """Distinct, roughly level positions; just the initial board for a game without a book."""
        if self.book is None:
            return ((),)
        return tuple(tuple(line.split()) for line in self.book_path.read_text(encoding="utf-8").splitlines())

    def position(self, moves: Iterable[str] = (), quiet_limit: int | None = None) -> Position:
        position = Position.first(self, self.start_with(quiet_limit))
        for move in moves:
            position = position.after(move)
        return position

    def start_with(self, quiet_limit: int | None) -> State:
        """The initial state, drawing after `quiet_limit` plies without progress instead of the usual."""
        if quiet_limit is None:
            return self.start
        if "quiet_limit" not in self.start._fields:
            raise InputError(f"{self.title} has no no-progress rule to set a limit for.")
        if not 1 <= quiet_limit <= MAX_QUIET_LIMIT:
            raise InputError(
                f"The no-progress limit must be 1 to {MAX_QUIET_LIMIT} plies, not {quiet_limit}."
            )
        return self.start._replace(quiet_limit=quiet_limit)

    def run(self, function: Callable[..., Any], *args: Any) -> Any:
        return self.compiled(function, *args)(*args)

    def compiled(self, function: Callable[..., Any], *args: Any) -> Any:
        """`function` for this game and such arguments. One process compiles it; others wait and load it."""
        if function not in self._kernels:
            rules_version = hashlib.sha256(self.source.read_bytes()).hexdigest()[:12]
            folder = cache_folder() / f"{self.name}-{rules_version}"
            compiled: Any = kernel(function, folder)
            with FileLock(folder / f"{function.__name__}.lock"):
                compiled.compile(tuple(numba.typeof(arg) for arg in args))
            self._kernels[function] = compiled
        return self._kernels[function]
