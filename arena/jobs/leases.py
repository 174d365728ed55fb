"""Work that one worker at a time may hold."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, Self

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

from arena.jobs import broker


class LeaseLostError(Exception):
    """The work was paused, cancelled or given to another worker; what this one computed is void."""


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


class Leased(models.Model):
    """A message names a row and its `turn`, and every change of hands moves the turn on.

    So a repeated or late message, and the save of a worker that was given up for dead, match no row.
    """

    turn = models.PositiveBigIntegerField(default=0, editable=False)
    # When the sweeper steps in: a lease has run out, or a message has not arrived. None while at rest.
    due = models.DateTimeField(null=True, editable=False, db_index=True)
    # Claims since the last save. Counted beforehand, as a worker that crashes reports nothing.
    attempts = models.PositiveSmallIntegerField(default=0, editable=False)

    class Meta:
        abstract = True

    @property
    def urgent(self) -> bool:
        raise NotImplementedError

    @classmethod
    def claim(cls, pk: int, turn: int) -> Self | None:
        """The row, now held by the caller, or None if that turn has been taken."""
        row = cls._base_manager.filter(pk=pk)
        taken = row.filter(turn=turn, due__isnull=False).update(
            turn=turn + 1, due=lease_end(), attempts=models.F("attempts") + 1
        )
        return row.filter(turn=turn + 1).first() if taken else None

    def renewal(self) -> Callable[[], object]:
        """A function that extends the lease on this turn, and never on one that follows a release."""
        this_turn = self._this_turn()
        return lambda: this_turn.update(due=lease_end())

    def release(self, due: datetime | None = None, **changes: Any) -> None:
        """End this turn, with `changes`, unless it has been ended already."""
        changes |= {"turn": self.turn + 1, "due": due}
        if not self._this_turn().update(**changes):
            raise LeaseLostError
        for field, value in changes.items():
            setattr(self, field, value)

    def enqueue(self) -> None:
        """Offer the current turn to the workers, once the transaction commits."""
        self._this_turn().update(due=lease_end())
        message = (self._queue_model()._meta.label, self.pk, self.turn)
        urgent = self.urgent
        transaction.on_commit(lambda: broker.send(*message, urgent=urgent))

    def _this_turn(self) -> models.QuerySet[Any]:
        return self._queue_model()._base_manager.filter(pk=self.pk, turn=self.turn)

    def _queue_model(self) -> type[models.Model]:
        """The table that holds the lease: for every kind of job, the one that they share."""
        return self._meta.get_field("turn").model
