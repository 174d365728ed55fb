"""Where a recipe's references to players and files are looked up."""

from pathlib import Path
from typing import TYPE_CHECKING

from ratings.errors import InputError

if TYPE_CHECKING:
    from arena.players import Player


class Library:
    """Reference opponents, shipped bots and local files. The site overrides it to offer what it stores.

    A run asks once and keeps the answer in its checkpoint, so workers need no library.
    """

    def player(self, game: str, name: str) -> "Player":
        from arena.players import ladder, load_player

        for rung in ladder(game):
            if rung.player.name.casefold() == name.casefold():
                return rung.player
        return load_player(self.file(name))

    def file(self, name: str) -> Path:
        path = Path(name).expanduser()
        if not path.is_file():
            raise InputError(f"There is no file named {name!r}.")
        return path
