import time

import click

from arena.games import GAME_TITLES
from arena.kernels.warmup import compile_game, is_compiled


@click.command("compile")
@click.option("--quiet", is_flag=True, help="Say nothing of games that are compiled already.")
def command(quiet: bool) -> None:
    """Compile every game's kernels now. Otherwise this happens on first use, or behind `start`."""
    for game, title in GAME_TITLES.items():
        if not is_compiled(game):
            started = time.monotonic()
            compile_game(game)
            click.echo(f"{title} is ready; compiling took {time.monotonic() - started:.0f} s.", err=True)
        elif not quiet:
            click.echo(f"{title} is ready.", err=True)
