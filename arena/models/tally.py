from django.db import models


class Tally(models.Model):
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses
