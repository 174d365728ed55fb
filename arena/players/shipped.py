"""The players that come with Evoarena: its evolved champions, and the reference opponents by name."""

from pathlib import Path

from arena.champions import player_paths
from arena.games import load_game
from arena.players.ladder import ladder
from arena.players.player import Player
from arena.players.player_file import load_player


def shipped_players(game_name: str) -> dict[str, Player]:
    """The game's evolved bots by their files' names. The strongest is "champion"."""
    return {path.stem: load_player(path) for path in _files(game_name)}


def built_in_player(game_name: str, name: str) -> Player | None:
    """A shipped bot or reference opponent by its name, in any letter case."""
    wanted = name.strip().casefold()
    for path in _files(game_name):
        if path.stem == wanted:
            return load_player(path)
    players = [*(rung.player for rung in ladder(game_name)), *shipped_players(game_name).values()]
    return next((player for player in players if player.name.casefold() == wanted), None)


def _files(game_name: str) -> list[Path]:
    return player_paths(load_game(game_name).name)
