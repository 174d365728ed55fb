"""The reference opponents: for each game, a frozen ladder from random play to a deep search."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from arena.games import load_game
from arena.players.networks import Heuristic
from arena.players.player import Player


@dataclass(frozen=True)
class Rung:
    player: Player
    elo: float


def ladder_path(game_name: str) -> Path:
    return load_game(game_name).source.parent / "ladders" / f"{game_name}.json"


@cache
def ladder(game_name: str) -> tuple[Rung, ...]:
    """Weakest first, with the random mover at 0. A game without a calibrated ladder has that rung alone."""
    path = ladder_path(game_name)
    if not path.exists():
        return (Rung(Player(game_name, Heuristic(), noise=1.0, name="Random"), 0.0),)
    return tuple(
        Rung(Player.from_data(rung["player"]), rung["elo"]) for rung in json.loads(path.read_bytes())
    )
