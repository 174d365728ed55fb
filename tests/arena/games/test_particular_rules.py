import pytest

from arena.games import checkers, load_game
from arena.games.position import Position
from ratings.errors import InputError


def checkers_position(black, white, kings=(), quiet_limit=80):
    black, white, kings = (
        sum(1 << checkers.SQUARE_BITS[n - 1] for n in side) for side in (black, white, kings)
    )
    return Position.first(
        checkers.GAME, checkers.Checkers(black, white, kings, checkers.BLACK, 0, quiet_limit)
    )


def play(position, moves):
    for move in moves.split():
        position = position.after(move)
    return position


def test_connect_four_shows_its_winning_line():
    position = load_game("connect-four").position("12233434474")
    assert str(position).splitlines()[2:] == [
        ". . . x . . .",
        ". . x x . . .",
        ". x x o . . .",
        "x o o o . . o",
    ]
    assert (position.outcome, position.winning_cells) == (1, (17, 23, 29, 35))


def test_othello_passes_only_without_a_move():
    position = load_game("othello").position(["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"])
    assert position.legal_moves == ("pass",)
    assert position.after("pass").cells == position.cells


def test_a_capture_is_compulsory_and_goes_on():
    assert checkers_position([1, 15], [18, 26, 32]).legal_moves == ("15x22x31",)


def test_crowning_ends_the_move():
    position = checkers_position([22], [26, 27])
    assert position.legal_moves == ("22x31",)
    assert position.after("22x31").cells[checkers.SQUARE_CELLS[30]] == 2


def test_a_king_may_capture_in_a_ring():
    position = checkers_position([2], [6, 7, 14, 15], kings=[2])
    assert position.legal_moves == ("2x9x18x11x2", "2x11x18x9x2")
    assert position.after("2x9x18x11x2").outcome == 1


def test_the_third_repetition_draws():
    twice = play(checkers_position([1], [32], kings=[1, 32]), "1-5 32-28 5-1 28-32 1-5 32-28 5-1")
    assert twice.outcome is None
    assert twice.after("28-32").outcome == 0
    assert twice.after("28-32").played_on().legal_moves == ("1-5", "1-6")


def test_a_match_sets_the_no_progress_limit():
    moves = ["9-13", "24-20", "5-9", "28-24"]
    assert checkers.GAME.position(moves).outcome is None
    assert checkers.GAME.position(moves, quiet_limit=4).outcome == 0
    with pytest.raises(InputError, match="no no-progress rule"):
        load_game("othello").position(quiet_limit=40)
