"""Fitness from an exhaustive audit: the lines of play that a network loses, over every reply to its moves."""

from collections.abc import Sequence
from typing import Any

from pydantic import field_validator

from arena.games import load_game
from arena.matches import losing_lines
from arena.players import Network
from evolution.problems.base import Work
from evolution.problems.games import GameProblem, GameSettings
from evolution.types import Array, Random, State

MAX_CELLS = 9


class AuditSettings(GameSettings):
    @field_validator("game")
    @classmethod
    def _small_enough(cls, game: str) -> str:
        if load_game(game).inputs > MAX_CELLS:
            raise ValueError(f"only a game of up to {MAX_CELLS} cells, such as tic-tac-toe, can be audited")
        return game


class Audit(GameProblem[AuditSettings]):
    """Lines start from the initial board and from every book position, with either colour."""

    title = "Exhaustive audit"
    settings_class = AuditSettings
    fitness_label = "Losing lines, negated"

    def work(self, state: State, networks: Sequence[Network], random: Random) -> Work:
        def evaluate(start: int, stop: int) -> Array:
            return -losing_lines(self.players(networks[start:stop]), ((), *self.game.openings))

        return Work(len(networks), evaluate)

    def solved(self, state: State, best: Network, fitness: float) -> bool:
        return fitness == 0

    def report(self, state: State, champion: Network, fitness: float) -> dict[str, Any]:
        return {"losing_lines": round(-fitness), "solved": fitness == 0}
