"""Runs pytest on a throwaway PostgreSQL server: `python -m tests.on_postgres [PYTEST ARGUMENTS]`."""

import os
import subprocess
import sys

from tests.support.servers import Postgres

if __name__ == "__main__":
    with Postgres() as server:
        command = [sys.executable, "-m", "pytest", *sys.argv[1:]]
        sys.exit(subprocess.call(command, env=os.environ | {"DATABASE_URL": server.url()}))
