"""`calibrate`: rating a game's reference opponents."""

import json

import click
import numpy as np

from arena.commands.players import game_argument
from arena.games import load_game
from arena.matches import play, round_robin_schedule
from arena.players import ladder
from ratings.bayeselo import Options, Tallies, rate
from ratings.errors import InputError

GAMES_A_PAIR = 400
# Noisy rungs are quick and never repeat a game, so they can play the book many times over.
NOISY_GAMES_A_PAIR = 4800
NEIGHBOUR_SCORES = (0.65, 0.85)


@click.command()
@game_argument
@click.option("--threads", type=click.IntRange(1), default=1)
def command(game_name: str, threads: int) -> None:
    """Play each of GAME's reference opponents against the one below it, and print the rated ladder.

    The ladders in use are these outputs, kept in arena/games/ladders. Every stored rating hangs on them.
    """
    book, players = load_game(game_name).openings, [rung.player for rung in ladder(game_name)]
    if len(players) < 2:
        raise InputError(f"{game_name} has no ladder file that lists its reference opponents.")
    rows = []
    scores: list[float | None] = [None]
    for number in range(1, len(players)):
        upper, lower = players[number], players[number - 1]
        repeats = -(-NOISY_GAMES_A_PAIR // (2 * len(book))) if lower.noise or upper.noise else 1
        openings = book[: GAMES_A_PAIR // 2] * repeats
        schedule = round_robin_schedule(2, len(openings), seed=number)
        outcomes = play([upper, lower], schedule, openings, threads=threads)
        losses, draws, wins = np.bincount(
            np.where(schedule.first, -outcomes, outcomes) + 1, minlength=3
        ).tolist()
        score = (wins + draws / 2) / len(schedule)
        verdict = "" if NEIGHBOUR_SCORES[0] <= score <= NEIGHBOUR_SCORES[1] else ", outside 65-85%"
        click.echo(
            f"{upper.name} scores {score:.1%} against {lower.name} in {len(schedule)} games{verdict}",
            err=True,
        )
        rows.append((upper.name, lower.name, wins, draws, losses))
        scores.append(round(score, 3))
    ratings = rate(Tallies.from_rows(rows), Options(advantage=0, anchors={players[0].name: 0}))
    rungs = [
        json.dumps({"elo": round(ratings[player.name].elo), "score": score, "player": player.to_data()})
        for player, score in zip(players, scores, strict=True)
    ]
    click.echo("[\n" + ",\n".join(rungs) + "\n]")
