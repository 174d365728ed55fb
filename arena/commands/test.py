import os
import sys
from importlib.util import find_spec

import click

from arena.commands import compile
from arena.site.home import checkout
from ratings.errors import InputError


@click.command("test", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.pass_context
def command(context: click.Context, arguments: tuple[str, ...]) -> None:
    """Run the tests. ARGUMENTS go to pytest: `-m "not slow"` leaves out servers and the browser."""
    folder = checkout()
    if folder is None or find_spec("pytest") is None:
        raise InputError("The tests come with the source: clone it, and there run ./run test")
    # Beforehand, or every test process would wait for it.
    context.invoke(compile.command, quiet=True)
    os.chdir(folder)
    os.environ.pop("DJANGO_SETTINGS_MODULE", None)
    os.execv(
        sys.executable, [sys.executable, "-m", "pytest", "-n", "logical", "--maxprocesses=8", *arguments]
    )
