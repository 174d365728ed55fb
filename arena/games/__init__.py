"""The games. Importing this package is cheap: a game's rules load when it is asked for."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from ratings.errors import InputError

if TYPE_CHECKING:
    from arena.games.game import Game

GAME_TITLES: dict[str, str] = {}
_MODULES: dict[str, str] = {}


class IllegalMoveError(InputError):
    pass


def register_game(name: str, title: str, module: str) -> None:
    """Make a game known. `module` defines it as `GAME`."""
    GAME_TITLES[name] = title
    _MODULES[name] = module


def load_game(name: str) -> Game:
    if name not in _MODULES:
        raise InputError(f"There is no game {name!r}; choose from {', '.join(_MODULES)}.")
    return _game_in(_MODULES[name])


@cache
def _game_in(module: str) -> Game:
    game: Game = import_module(module).GAME
    return game


register_game("tic-tac-toe", "Tic-tac-toe", "arena.games.tic_tac_toe")
register_game("connect-four", "Connect Four", "arena.games.connect_four")
register_game("othello", "Othello", "arena.games.othello")
register_game("checkers", "Checkers", "arena.games.checkers")
