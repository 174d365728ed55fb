"""Sending again whatever is overdue: a lost message, a dead worker's lease, a retry, a wait that is over."""

from datetime import datetime, timedelta

from arena.jobs.models import Batch, JobRecord, Process


def sweep(now: datetime) -> None:
    if not Process.objects.working().exists():
        return  # The messages would only pile up.
    for overdue in (
        JobRecord.objects.filter(due__lte=now),
        Batch.objects.filter(due__lte=now).select_related("job"),
    ):
        for lease in overdue.order_by("due"):
            lease.enqueue()


def forget_dead_processes(now: datetime) -> None:
    Process.objects.filter(seen_at__lt=now - timedelta(hours=1)).delete()
