"""The sweeper's chores for runs."""

from datetime import datetime, timedelta

from django.db.models import F

from arena.jobs.models import Status
from evolution.models import Checkpoint

KEEP_MILESTONES_FOR = timedelta(days=30)


def prune_checkpoints(now: datetime) -> None:
    """Once a run has been over for 30 days, keep only its last checkpoint, from which it can still go on."""
    Checkpoint.objects.filter(
        run__status__in=(Status.DONE, Status.CANCELLED),
        run__finished_at__lt=now - KEEP_MILESTONES_FOR,
        generation__lt=F("run__generation"),
    ).delete()
