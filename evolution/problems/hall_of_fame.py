"""Fitness from games against the run's own earlier champions, which keeps old skills from being forgotten."""

from collections.abc import Sequence

from arena.players import Network
from evolution.problems.base import Work
from evolution.problems.games import MatchProblem, MatchSettings
from evolution.settings import setting
from evolution.types import Random, State


class HallSettings(MatchSettings):
    rivals: int = setting(
        5, "Members met in a generation: the newest, and others at random.", ge=1, le=200, steerable=True
    )
    hall_size: int = setting(50, "Members kept; the oldest leaves first.", ge=1, le=200, steerable=True)
    induct_every: int = setting(
        10, "The best network joins every this many generations.", ge=1, le=1_000_000, steerable=True
    )


class HallOfFame(MatchProblem[HallSettings]):
    title = "Hall of fame"
    settings_class = HallSettings

    def start(self) -> State:
        return {"hall": []}

    def work(self, state: State, networks: Sequence[Network], random: Random) -> Work:
        *older, newest = state["hall"] or networks[: self.settings.rivals]
        drawn = random.permutation(len(older))[: self.settings.rivals - 1]
        rivals = [newest, *(older[index] for index in drawn)]
        return self.gauntlet(networks, [self.player(rival) for rival in rivals], random)

    def advance(self, state: State, best: Network, fitness: float, generation: int) -> State:
        if state["hall"] and generation % self.settings.induct_every:
            return state
        return {"hall": [*state["hall"], best][-self.settings.hall_size :]}
