"""Each test runs the kernels in a second process, which loads them from numba's cache."""

import json

import pytest

from arena.games import load_game
from arena.players import Heuristic, Layered, Player, choose_move, save_player
from tests.support.games import randomised


@pytest.fixture
def files(tmp_path):
    for seed in range(3):
        save_player(
            Player("tic-tac-toe", randomised(Layered.zeros((9, 4, 1)), seed)), tmp_path / f"p{seed}.json"
        )
    return ["p0.json", "p1.json", "p2.json"]


def test_tournament(evoarena, files):
    result = json.loads(
        evoarena("tournament", "tic-tac-toe", *files, "perfect", "--openings", 99, "--json").stdout
    )
    assert result["games"] == result["first_wins"] + result["draws"] + result["second_wins"] == 4 * 3 * 24
    assert (result["ratings"][0]["name"], result["ratings"][0]["losses"]) == ("perfect", 0)


def test_a_player_of_another_game_is_refused_in_one_line(evoarena, files):
    refused = evoarena("tournament", "othello", *files)
    assert (refused.returncode, refused.stderr) == (1, "Error: p0.json plays tic-tac-toe, not othello.\n")


def test_bestmove_plays_on_past_a_draw_by_rule(evoarena, tmp_path):
    player, position = Player("checkers", Layered.zeros((32, 1))), load_game("checkers").position()
    while position.outcome is None:
        position = position.after(choose_move(Player("checkers", Heuristic(), depth=2), position))
    assert position.outcome == 0
    save_player(player, tmp_path / "zero.json")
    lines = ["", " ".join(position.moves).upper(), "9-13 9-13"]
    answer = evoarena("bestmove", "checkers", "zero.json", "--depth", 3, input="\r\n".join(lines))
    first, second = answer.stdout.split()
    assert first == "9-13"
    assert second in position.played_on().legal_moves
    assert answer.stderr.startswith("Error: Line 3: '9-13' is not legal as move 2")


def test_the_stored_book_is_what_the_command_makes(evoarena):
    assert evoarena("book", "tic-tac-toe").stdout == load_game("tic-tac-toe").book_path.read_text()
