"""What a worker does with a message."""

import logging
import traceback
from contextlib import suppress
from datetime import timedelta
from time import monotonic

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Coalesce
from django.utils import timezone

from arena.jobs.heartbeat import heartbeat
from arena.jobs.leases import LeaseLostError
from arena.jobs.models import Batch, JobRecord, Status
from arena.jobs.slices import Slice
from ratings.errors import InputError

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 6
CRASHED = f"Its worker stopped {MAX_ATTEMPTS} times in a row without saving. It may be running out of memory."


def take_turn(model: type[JobRecord | Batch], pk: int, turn: int) -> None:
    lease = model.claim(pk, turn)
    if lease is None:
        return
    try:
        if lease.attempts > MAX_ATTEMPTS:
            _give_up(lease, CRASHED)
            return
        with heartbeat(lease.renewal(), settings.LEASE_SECONDS / 4):
            if isinstance(lease, Batch):
                _work_on_batch(lease)
            else:
                _work_on_slice(lease)
    except LeaseLostError:
        logger.debug("Work on %s %s is void: it was stopped or taken over", model.__name__, pk)
    except Exception as error:
        with suppress(LeaseLostError):
            # A failed transaction was undone, and the turn with it.
            if held := model.objects.filter(pk=pk, turn=turn + 1).first():
                _retry_or_give_up(held, error)


def drain() -> None:
    """Do all queued work in this process, with no broker: for tests and foreground commands."""
    while leases := [lease for model in (Batch, JobRecord) for lease in model.objects.exclude(due=None)]:
        for lease in leases:
            take_turn(type(lease), lease.pk, lease.turn)


def _work_on_slice(record: JobRecord) -> None:
    if record.status == Status.QUEUED:
        JobRecord.objects.filter(pk=record.pk, turn=record.turn).update(
            status=Status.RUNNING, started_at=Coalesce("started_at", timezone.now())
        )
    job = record.specific()
    slice = Slice(job, record)
    job.work(slice)
    if not slice.committed:
        raise RuntimeError(f"{type(job).__name__}.work returned without slice.commit()")
    if job.status == Status.DONE:
        logger.info("%s is done: %s", record, job)


def _work_on_batch(batch: Batch) -> None:
    started = monotonic()
    job = batch.job.specific()
    slice = Slice(job, batch)
    result = job.work_batch(slice, batch.index)
    slice.remember()
    with transaction.atomic():
        # This locks the job, so that of two batches that end together the second sees the first.
        record = JobRecord.objects.filter(pk=job.pk)
        record.update(worker_seconds=F("worker_seconds") + (monotonic() - started))
        batch.release(result=result)
        record.filter(status=Status.QUEUED).update(status=Status.RUNNING)
        record.get().dispatch()


def _retry_or_give_up(lease: JobRecord | Batch, error: Exception) -> None:
    if isinstance(error, InputError):
        _give_up(lease, str(error))
        return
    logger.error("%s failed on attempt %d", lease, lease.attempts, exc_info=error)
    summary = "".join(traceback.format_exception_only(error)).strip()
    if lease.attempts >= MAX_ATTEMPTS:
        _give_up(lease, summary)
    else:
        lease.release(due=timezone.now() + timedelta(seconds=settings.SLICE_SECONDS * 2**lease.attempts))


@transaction.atomic
def _give_up(lease: JobRecord | Batch, error: str) -> None:
    job = JobRecord.objects.select_for_update().get(pk=lease.job_id if isinstance(lease, Batch) else lease.pk)
    lease.release()
    # PostgreSQL stores no NUL, and the message may quote a user's file.
    job.fail(error.replace("\0", ""))
    logger.warning("%s has stopped: %s", lease, error)
