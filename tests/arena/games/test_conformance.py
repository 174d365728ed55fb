"""What every game's rules must satisfy, checked against published counts and against OpenSpiel."""

import random

import numpy as np
import pytest

from arena.games import GAME_TITLES, IllegalMoveError, load_game, rules
from arena.kernels import routine
from arena.kernels.pointers import address
from tests.support.games import random_game

PERFT = {
    "tic-tac-toe": [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872],
    "connect-four": [7, 49, 343, 2401, 16807, 117649, 823536, 5673234],
    "othello": [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284],
    "checkers": [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564],
}

every_game = pytest.mark.parametrize("game", [load_game(name) for name in PERFT], ids=list(PERFT))


@routine
def walk(state, ply, depth, moves, reached, ended):
    reached[ply] += 1
    verdict = rules.result(state)
    if verdict != rules.UNDECIDED:
        ended[3 * ply + 1 + verdict] += 1
    elif ply < depth:
        for index in range(rules.list_moves(state, moves)):
            walk(rules.play(state, moves[index]), ply + 1, depth, moves + rules.MAX_MOVES, reached, ended)


def count_lines(state, depth, moves, reached, ended):
    walk(state, np.int64(0), depth, address(moves), address(reached), address(ended))


def perft(game, depth):
    """Lines that reach each ply, and those that end there as [loss, draw, win] for the side to move."""
    reached, ended = np.zeros(depth + 1, np.int64), np.zeros((depth + 1, 3), np.int64)
    game.run(count_lines, game.start, depth, np.zeros(depth * rules.MAX_MOVES, np.int64), reached, ended)
    return reached, ended


def test_every_shipped_game_is_covered():
    assert list(GAME_TITLES)[:4] == list(PERFT)


@every_game
def test_perft(game):
    reached, ended = perft(game, len(PERFT[game.name]))
    if game.name == "othello":  # its table counts a finished game again at every later depth
        reached[1:] += ended.sum(axis=1).cumsum()[:-1]
    assert reached[1:].tolist() == PERFT[game.name]


def test_tic_tac_toe_has_255168_games():
    _, ended = perft(load_game("tic-tac-toe"), 9)
    assert ended.sum() == 255_168
    assert (ended[1::2, 0].sum(), ended[:, 1].sum(), ended[::2, 0].sum()) == (131_184, 46_080, 77_904)


@every_game
def test_random_playouts_agree_with_open_spiel(game):
    mirrors = pytest.importorskip("benchmarks.open_spiel_mirror")
    chooser = random.Random(1)
    for _ in range(40):
        mirror = mirrors.Mirror(game.name)
        position = game.position(quiet_limit=40 if game.name == "checkers" else None)
        while position.outcome is None:
            assert sorted(position.legal_moves) == sorted(mirror.legal_moves()), position.moves
            move = chooser.choice(position.legal_moves)
            position = position.after(move)
            mirror.play(move)
        repeated = np.count_nonzero(position.keys == position.keys[-1]) == 3  # OpenSpiel has no such rule
        assert repeated or position.outcome == mirror.outcome(), position.moves


@every_game
def test_a_position_describes_itself(game):
    for position in random_game(game, seed=2)[:-1]:
        assert len(position.cells) == game.rows * game.columns
        for move in position.legal_moves:
            path = position.path(move)
            assert not path or np.sign(position.after(move).cells[path[-1]]) == 1 - 2 * position.mover


@every_game
def test_illegal_moves_are_refused(game):
    with pytest.raises(IllegalMoveError, match="'z9' is not legal as move 1; choose from"):
        game.position(["z9"])
    with pytest.raises(IllegalMoveError, match="after the end"):
        random_game(game, seed=3)[-1].after(game.position().legal_moves[0])


@every_game
def test_the_book_holds_distinct_unfinished_positions(game):
    positions = [game.position(opening) for opening in game.openings]
    assert len({position.cells for position in positions}) == len(positions) >= 24
    assert all(position.outcome is None for position in positions)
