"""Fitness from a generation's own round robin, as in Mahmood and Al-Khateeb's Algorithm 2."""

from collections.abc import Sequence

from arena.matches import round_robin_schedule
from arena.players import Network

from evolution.problems.base import Work
from evolution.problems.games import MatchProblem, MatchSettings, draw_seed
from evolution.types import Random, State


class RoundRobin(MatchProblem[MatchSettings]):
    title = "Round robin"
    settings_class = MatchSettings

    def work(self, state: State, networks: Sequence[Network], random: Random) -> Work:
        openings = self.openings(self.settings.openings, random)
        schedule = round_robin_schedule(len(networks), len(openings), draw_seed(random))
        return self.matches(networks, schedule, openings)
