"""Fitness from games within a generation: the paper's round robin, or Blondie24's sample of it."""

from collections.abc import Sequence

import numpy as np

from arena.matches import Schedule, round_robin_schedule
from arena.players import Network
from evolution.problems.base import Work
from evolution.problems.games import MatchProblem, MatchSettings, check_games, draw_seed
from evolution.settings import setting
from evolution.types import Random, State


class RoundRobinSettings(MatchSettings):
    challenges: int | None = setting(
        None,
        "If set, each network moves first in just this many games, against others drawn at random.",
        ge=1,
        le=10_000,
        steerable=True,
    )


class RoundRobin(MatchProblem[RoundRobinSettings]):
    title = "Round robin"
    settings_class = RoundRobinSettings

    def work(self, state: State, networks: Sequence[Network], random: Random) -> Work:
        count, challenges = len(networks), self.settings.challenges
        openings = self.openings(self.settings.openings, random)
        check_games(count * (challenges or (count - 1) * len(openings)))
        if challenges is None:
            return self.matches(
                networks, round_robin_schedule(count, len(openings), draw_seed(random)), openings
            )
        first = np.repeat(np.arange(count), challenges)
        second = (first + random.integers(1, count, first.size)) % count
        opening, seed = (
            random.integers(len(openings), size=first.size),
            random.integers(2**31, size=first.size),
        )
        return self.matches(networks, Schedule(first, second, opening, seed), openings)
