from pathlib import Path

from arena.models import Bot
from arena.players import Player
from evolution.library import Library
from evolution.models.data_set import DataSet
from ratings.errors import InputError


class StoredLibrary(Library):
    """What the site stores, and nothing else: a recipe from the browser cannot read the server's files."""

    def player(self, game: str, name: str) -> Player:
        try:
            return Bot.objects.named(game, name).player
        except InputError as not_stored:
            try:
                return super().player(game, name)
            except InputError:
                raise not_stored from None

    def file(self, name: str) -> Path:
        raise InputError(f"{name!r} is not stored here, and a run on the site cannot read files by path.")

    def table(self, name: str) -> bytes:
        content = DataSet.objects.filter(name=name).values_list("content", flat=True).first()
        if content is None:
            raise InputError(f"No uploaded data set is called {name!r}. Add it under Data sets in the admin.")
        return bytes(content)
