import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support import CHECKOUT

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
