"""The evidence behind bots' ratings, and what a fit leaves for pages to read."""

from django.db import models
from django.db.models import F, Q

from arena.models.bot import Bot
from arena.models.tally import Tally


class Scale(models.Model):
    """One row a game. Whoever refits the game's bots locks it first."""

    game = models.CharField(max_length=40, primary_key=True)
    loaded = models.CharField(
        max_length=64, help_text="A digest of the anchors and shipped bots last loaded."
    )

    def __str__(self) -> str:
        return self.game


class Match(Tally):
    """The longest finished match of two bots, from the older one's side.

    Two bots play the same games from the same openings in every tournament, so a shorter match only repeats
    part of a longer one, and adding them up would fake certainty.
    """

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="+", db_index=False)
    opponent = models.ForeignKey(Bot, models.CASCADE, related_name="+")
    tournament = models.ForeignKey("arena.Tournament", models.SET_NULL, null=True, related_name="+")

    class Meta:
        verbose_name_plural = "matches"
        constraints = [
            models.UniqueConstraint(fields=["bot", "opponent"], name="one_match_per_pair"),
            models.CheckConstraint(condition=Q(bot__lt=F("opponent")), name="older_bot_first"),
        ]

    def __str__(self) -> str:
        return f"{self.bot} against {self.opponent}"


class Covariance(models.Model):
    """How the ratings of bots that were fitted together vary together. Those of other bots do not."""

    order = models.JSONField(help_text="The bots' ids, in the order of the matrix's rows.")
    matrix = models.BinaryField(help_text="Little-endian 32-bit floats, in Elo squared.")

    def __str__(self) -> str:
        return f"Covariance of {len(self.order)} bots"
