"""Signs of life, given from a thread while the process is busy."""

import logging
import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from arena.jobs.processes import Process

logger = logging.getLogger(__name__)


@contextmanager
def heartbeat(beat: Callable[[], object], seconds: float) -> Iterator[None]:
    """Call `beat` every so many seconds for as long as the block runs."""
    stopped = threading.Event()

    def keep_beating() -> None:
        while not stopped.wait(seconds):
            try:
                beat()
            except Error as error:
                logger.warning("The database missed a heartbeat: %s", error)
                connection.close()
        connection.close()

    thread = threading.Thread(target=keep_beating, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


@contextmanager
def present(role: Process.Role) -> Iterator[None]:
    """List this process as alive for as long as the block runs."""
    from arena.kernels import kernel_version, processor_kind

    name = f"{socket.gethostname()}:{os.getpid()}"
    facts = {
        "role": role,
        "kernel_version": kernel_version(),
        "processor_kind": processor_kind(),
        "started_at": timezone.now(),
    }

    def report() -> None:
        Process.objects.update_or_create(name=name, defaults=facts | {"seen_at": timezone.now()})

    report()
    try:
        with heartbeat(report, settings.LEASE_SECONDS / 4):
            yield
    finally:
        with suppress(Error):
            Process.objects.filter(name=name).delete()
