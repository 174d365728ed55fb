"""How often a visitor who repeats the moves of one win beats the same shipped bot again.

python -m benchmarks.memorised_wins [GAME ...]

The wins are found by the search that gives hints. In a repeat the bot has a new seed, and the visitor plays
the remembered moves for as long as they are legal. It counts only if that wins.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from statistics import mean

from arena.games import GAME_TITLES, load_game
from arena.games.position import Position
from arena.players import Heuristic, Player, analyse, choose_move, shipped_players

WINS = 4
ATTEMPTS = 12
REPEATS = 25
VISITOR_NODES = 20_000


def play(bot: Player, seed: int, side: int, visitor: Callable[[Position], str | None]) -> Position | None:
    """The final position if the visitor wins."""
    position = load_game(bot.game).position()
    while position.outcome is None:
        move = visitor(position) if position.mover == side else choose_move(bot, position, seed)
        if move is None or move not in position.legal_moves:
            return None
        position = position.after(move)
    return position if position.outcome == 1 - 2 * side else None


def wins_against(bot: Player) -> Iterator[tuple[int, tuple[str, ...]]]:
    searcher = Player(bot.game, Heuristic())
    for seed in range(ATTEMPTS):
        if won := play(bot, seed, seed % 2, lambda at: analyse(searcher, at, nodes=VISITOR_NODES).move):
            yield seed % 2, won.moves


def remembered(moves: tuple[str, ...], position: Position) -> str | None:
    return next(iter(moves[len(position.moves) :]), None)


def main(games: list[str]) -> None:
    print("| game | bot | wins found | repeats won |\n| --- | --- | ---: | ---: |")
    for game in games:
        for bot in shipped_players(game).values():
            wins = list(islice(wins_against(bot), WINS))
            repeats = [
                play(bot, ATTEMPTS + repeat, side, partial(remembered, moves)) is not None
                for side, moves in wins
                for repeat in range(REPEATS)
            ]
            share = f"{mean(repeats):.0%}" if repeats else ""
            print(f"| {game} | {bot.name} | {len(wins)} | {share} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(GAME_TITLES))
