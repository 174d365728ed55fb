"""Searching inside the web server, and its limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.games import Position
    from arena.models.bot import Bot
    from arena.players import Analysis

# A bot searches to the depth or node count that it was rated at. This only stops one that is set too high.
LONGEST_THOUGHT_MS = 2000
HINT_NODES = 1_000_000


def bot_move(bot: Bot, position: Position, seed: int) -> str:
    from arena.players import choose_move

    return choose_move(bot.player, position, seed=seed, time_ms=LONGEST_THOUGHT_MS)


def judgement(position: Position, nodes: int, time_ms: int) -> Analysis:
    """For hints and mistakes: a search on the game's hand-written evaluation, whichever bot was played."""
    from arena.players import Heuristic, Player, analyse

    return analyse(Player(position.game.name, Heuristic()), position, nodes=nodes, time_ms=time_ms)


def best_move(position: Position) -> str:
    return judgement(position, HINT_NODES, LONGEST_THOUGHT_MS).move
