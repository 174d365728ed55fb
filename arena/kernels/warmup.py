"""Compiling a game's kernels ahead of their first use."""

import hashlib
import os
import sys
from pathlib import Path

from arena.kernels import cache_folder, processor_kind


def is_compiled(game_name: str) -> bool:
    """Whether the game's kernels would load from disk. Does not import numba."""
    return _marker(game_name).exists()


def compile_game(game_name: str) -> None:
    """Compile the game's kernels, or load them if any process has. Each kernel takes its own lock."""
    from arena.games import load_game
    from arena.matches import play, round_robin_schedule
    from arena.players import Heuristic, Player, analyse

    player = Player(game_name, Heuristic())
    analyse(player, load_game(game_name).position())
    play([player, player], round_robin_schedule(2, 1))
    _marker(game_name).touch()


def _marker(game_name: str) -> Path:
    """numba keeps apart what it compiles for another processor, Python or copy of the package."""
    place = hashlib.sha256(os.fsencode(Path(__file__).resolve())).hexdigest()[:12]
    return cache_folder() / f"{game_name} {processor_kind()} {sys.implementation.cache_tag} {place}.ready"
