"""`test`: pytest, on every core."""

import click

from arena.commands import compile
from arena.site.source import require_source, run_module


@click.command("test", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.pass_context
def command(context: click.Context, arguments: tuple[str, ...]) -> None:
    """Run the tests. ARGUMENTS go to pytest: `-m "not slow"` leaves out servers and the browser."""
    require_source("test")
    # Beforehand, or every test process would wait for it.
    context.invoke(compile.command, quiet=True)
    run_module("pytest", "-n", "logical", "--maxprocesses=8", *arguments)
