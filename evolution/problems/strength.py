"""A player's absolute strength, from games against the frozen ladder of reference opponents."""

from collections.abc import Sequence

from arena.players import Player

from evolution.problems.base import Strength


def ladder_strength(player: Player, openings: int, without: Sequence[str], seed: int) -> Strength | None:
    return None
