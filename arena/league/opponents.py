"""How one bot has fared: against other bots, and against people."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.db.models import Case, F, Q, QuerySet, When

from arena.league.leaderboard import Score, name_and_url
from arena.league.scale import DEVIATIONS_PER_MARGIN
from arena.models.bot import Bot
from arena.models.person import Person
from arena.models.scale import Match
from arena.models.standing import Record
from ratings.bayeselo import Options, Rating, Ratings, Tallies, rate
from ratings.bayeselo.superiority import chances_stronger

# People go by their ids in a fit, since guests share a name. No id is 0.
THE_BOT = "0"


class HeadToHead(NamedTuple):
    opponent: Bot
    score: Score
    tournament: int | None


def matches_of(bot: Bot) -> QuerySet[Match]:
    """The strongest opponent first."""
    their_elo = Case(When(bot=bot, then=F("opponent__elo")), default=F("bot__elo"))
    matches = Match.objects.filter(Q(bot=bot) | Q(opponent=bot)).select_related("bot", "opponent")
    return matches.order_by(their_elo.desc(nulls_last=True), "pk")


def head_to_head(bot: Bot, match: Match) -> HeadToHead:
    if match.bot_id == bot.pk:
        return HeadToHead(match.opponent, Score(match.wins, match.draws, match.losses), match.tournament_id)
    return HeadToHead(match.bot, Score(match.losses, match.draws, match.wins), match.tournament_id)


class HumanRow(NamedTuple):
    name: str
    url: str
    rating: Rating
    current: bool = False
    is_program: bool = False

    @property
    def is_bot(self) -> bool:
        return self.rating.name == THE_BOT


@dataclass
class HumanTable:
    """The paper's Tables 12 to 14: plain Bayeselo over one bot's rated games with people, and no others."""

    bot: Bot

    @cached_property
    def ratings(self) -> Ratings | None:
        records = list(Record.objects.filter(bot=self.bot).values_list("person", "wins", "draws", "losses"))
        if not records:
            return None
        people, *counts = np.array(records).T
        seats = np.arange(1, len(records) + 1)
        tallies = Tallies.from_counts([THE_BOT, *map(str, people.tolist())], seats, 0 * seats, *counts)
        return rate(tallies, Options(advantage=0, intervals="variance"))

    @cached_property
    def people(self) -> list[Rating]:
        """The strongest first."""
        return [row for row in self.ratings.players if row.name != THE_BOT] if self.ratings else []

    def rows(self, shown: Sequence[Rating], viewer: Person | None) -> list[HumanRow]:
        """These people, with the bot and the viewer in their places among them."""
        if not self.ratings:
            return []
        rated = {int(rating.name): rating for rating in shown}
        if viewer and str(viewer.pk) in self.ratings:
            rated[viewer.pk] = self.ratings[str(viewer.pk)]
        rows = [HumanRow(self.bot.name, "", self.ratings[THE_BOT])]
        for person in Person.objects.filter(pk__in=rated):
            is_program = person.kind == Person.Kind.PROGRAM
            rows.append(
                HumanRow(*name_and_url(person, viewer), rated[person.pk], person == viewer, is_program)
            )
        return sorted(rows, key=lambda row: row.rating.rank)


def human_los(rows: Sequence[HumanRow]) -> list[list[float]]:
    """Each person has met only the bot, so their gaps to it are independent: no matrix needs inverting."""
    deviations = [0 if row.is_bot else row.rating.plus / DEVIATIONS_PER_MARGIN for row in rows]
    chances = chances_stronger(np.array([row.rating.elo for row in rows]), np.diag(np.square(deviations)))
    return list(chances.tolist())
