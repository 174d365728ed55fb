"""What people's rated games add up to."""

from django.db import models

from arena.models.bot import Bot
from arena.models.person import Person
from arena.models.tally import Tally


class Record(Tally):
    """One person's rated games against one bot, from the person's side."""

    person = models.ForeignKey(Person, models.PROTECT, related_name="records", db_index=False)
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="records", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "bot"], name="one_record_per_opponent")]
        # A bot's human table is read from this alone.
        indexes = [models.Index(fields=["bot", "person", "wins", "draws", "losses"])]

    def __str__(self) -> str:
        return f"{self.person} against {self.bot}"


class Standing(Tally):
    """A person's rating at one game, and the sum of their records in it."""

    person = models.ForeignKey(Person, models.PROTECT, related_name="standings", db_index=False)
    game = models.CharField(max_length=40)
    elo = models.FloatField(default=0)
    plus = models.FloatField(default=0)
    minus = models.FloatField(default=0)
    deviation = models.FloatField(default=0)
    floor = models.FloatField(default=0, help_text="The interval's lower end, by which boards rank people.")
    stale = models.BooleanField(default=False, help_text="An opponent's rating has moved since this fit.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "game"], name="one_standing_per_game")]
        indexes = [
            models.Index(fields=["game", "-floor"]),
            models.Index(fields=["id"], condition=models.Q(stale=True), name="stale_standings"),
        ]

    def __str__(self) -> str:
        return f"{self.person} at {self.game}"
