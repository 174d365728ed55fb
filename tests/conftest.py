import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support import CHECKOUT

pytest_plugins = ["tests.support.browser"]

settings.register_profile(
    "evoarena", deadline=None, derandomize=True, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("evoarena")


@pytest.fixture
def evoarena(tmp_path):
    """Runs the real command line in `tmp_path`, on an empty home: `evoarena("rate", "games.pgn").stdout`."""

    def run(*arguments, input=None, **variables):
        environment = os.environ | {"EVOARENA_HOME": str(tmp_path / "home")}
        for name in ("DJANGO_SETTINGS_MODULE", "DATABASE_URL"):
            environment.pop(name, None)
        return subprocess.run(
            [sys.executable, CHECKOUT / "manage.py", *map(str, arguments)],
            input=input,
            env=environment | variables,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=600,
        )

    return run


@pytest.fixture
def run_jobs(db):
    """Does all queued background work, here and now, and raises the error of any job that fails."""
    from arena.jobs.models import JobRecord, Status
    from arena.jobs.worker import drain

    def run(*, allow_failure=False):
        drain()
        errors = list(JobRecord.objects.filter(status=Status.FAILED).values_list("error", flat=True))
        assert allow_failure or not errors, errors

    return run
