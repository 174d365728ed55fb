"""Openings: making a game's book, drawing random ones, and turning them into compiled moves."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from arena.games import load_game
from arena.games.game import Game, Opening
from arena.games.position import Position
from arena.matches.game_loop import END
from arena.matches.schedule import Integers
from arena.players import Heuristic, Player, analyse
from ratings.errors import InputError

BOOK_SIZE = 200


def opening_codes(game: Game, openings: Sequence[Opening]) -> Integers:
    """A row of compiled moves for each opening, each ending in END."""
    rows = [_codes(game, tuple(opening)) for opening in openings]
    width = max(map(len, rows), default=0) + 1
    return np.array([row + (END,) * (width - len(row)) for row in rows], np.int64).reshape(-1, width)


@lru_cache(1 << 16)
def _codes(game: Game, opening: Opening) -> tuple[int, ...]:
    position, codes = game.position(), []
    for move in opening:
        codes.append(position.code(move))
        position = position.after(move)
    return tuple(codes)


def random_openings(game: Game | str, count: int, plies: int, seed: int) -> tuple[Opening, ...]:
    """Openings of uniformly random moves. One stops early rather than end the game; they may repeat."""
    start = (load_game(game) if isinstance(game, str) else game).position()
    openings = []
    for draws in np.random.default_rng(seed % 2**64).random((count, plies)).tolist():
        position = start
        for draw in draws:
            after = position.after(position.legal_moves[int(draw * len(position.legal_moves))])
            if after.outcome is not None:
                break
            position = after
        openings.append(position.moves)
    return tuple(openings)


def make_book(game: Game) -> tuple[Opening, ...]:
    """Distinct positions that the hand-written evaluation's search finds level.

    Those that differ under symmetry come first, and of them the most level.
    """
    if game.book is None:
        raise InputError(f"{game.title} does not say how to make its book.")
    positions = [game.position()]
    for _ in range(game.book.plies):
        reached = [position.after(move) for position in positions for move in position.legal_moves]
        positions = list(
            {after.cells: after for after in reversed(reached) if after.outcome is None}.values()
        )[::-1]
    judge = Player(game.name, Heuristic(), depth=game.book.depth)
    families: dict[tuple[int, ...], list[Position]] = {}
    for position in sorted(positions, key=lambda position: position.moves):
        families.setdefault(_smallest_image(position), []).append(position)
    imbalance = {
        image: abs(max(analyse(judge, found[0]).values.values())) for image, found in families.items()
    }
    level = [
        families[image]
        for image in sorted(families, key=imbalance.__getitem__)
        if imbalance[image] <= game.book.margin
    ]
    ranked = sorted(
        (copy, rank, position.moves)
        for rank, found in enumerate(level)
        for copy, position in enumerate(found)
    )
    return tuple(moves for _, _, moves in ranked[:BOOK_SIZE])


def _smallest_image(position: Position) -> tuple[int, ...]:
    if len(position.game.symmetries) == 1:
        return position.cells
    return min(tuple(position.cells[cell] for cell in image) for image in position.game.symmetries)
