"""`bestmove`: a player as a filter, from the moves so far to its next."""

import sys

import click

from arena.commands.players import find_player, game_argument
from arena.games import load_game
from arena.games.position import Position
from arena.players import MAX_DEPTH, analyse, choose_move, limited, plies_to_end
from arena.players.player import MAX_NODES_PER_MOVE
from ratings.errors import InputError

MAX_TIME_MS = 3_600_000


@click.command()
@game_argument
@click.argument("player_name", metavar="PLAYER")
@click.option("--depth", type=click.IntRange(1, MAX_DEPTH), help="Plies to search; 1 asks the network alone.")
@click.option("--nodes", type=click.IntRange(1, MAX_NODES_PER_MOVE), help="Positions to search for a move.")
@click.option("--time-ms", type=click.IntRange(1, MAX_TIME_MS), help="Milliseconds to search for a move.")
@click.option(
    "--explain", is_flag=True, help="Follow each move with the expected line and all moves' values."
)
def command(
    game_name: str, player_name: str, depth: int | None, nodes: int | None, time_ms: int | None, explain: bool
) -> None:
    """Print PLAYER's move for each line of standard input: the moves so far, separated by spaces.

    A limit given here replaces the player's own; --nodes or --time-ms alone lifts the limit on depth.
    """
    player = limited(find_player(game_name, player_name), depth, nodes, time_ms)
    start = load_game(game_name).position()
    for number, line in enumerate(sys.stdin.buffer, start=1):
        try:
            position = _reach(start, line.decode("utf-8-sig", "replace").lower().split())
            if explain:
                found = analyse(player, position, player.depth, player.nodes, time_ms)
                values = " ".join(f"{move}={_shown(value)}" for move, value in found.values.items())
                click.echo(
                    f"{found.move}\tdepth {found.depth}\t{' '.join(found.principal_variation)}\t{values}"
                )
            else:
                click.echo(choose_move(player, position, time_ms=time_ms))
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from None


def _reach(position: Position, moves: list[str]) -> Position:
    """The other side of the pipe may play by other drawing rules, so ours do not end its game."""
    for move in moves:
        position = position.after(move).played_on()
    return position


def _shown(value: float) -> str:
    plies = plies_to_end(value)
    return f"{value + 0:.4g}" if plies is None else f"{'win' if plies > 0 else 'loss'}:{abs(plies)}"
