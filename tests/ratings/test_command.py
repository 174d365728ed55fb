import csv
import io
import json

import pytest
from click.testing import CliRunner

from ratings.commands.rate import command
from ratings.errors import InputError
from tests.ratings.oracle import CASES, game, pgn_of
from tests.support import CHECKOUT

GAMES = game("A", "B", "1-0") * 5 + game("B", "A", "1/2-1/2") + game("B", "C", "1-0") + game("A", "C", "*")


def run(*arguments, games=GAMES):
    return CliRunner().invoke(command, ["-", *arguments], input=games, catch_exceptions=False)


def test_the_real_command_prints_one_json_value_and_loads_nothing_heavy(evoarena, tmp_path):
    case = CASES["10_first_move_fit"]
    (tmp_path / "games.pgn").write_bytes(pgn_of("10_first_move_fit"))
    flags = ["--advantage", "10", "--fit-advantage", "--fit-drawelo", "--los", "--json"]
    finished = evoarena(
        "rate", "games.pgn", "-", *flags, input=game("X", "Y", "*"), PYTHONPROFILEIMPORTTIME="1"
    )
    report = json.loads(finished.stdout)
    assert [report["advantage"], report["drawelo"]] == pytest.approx(case["fitted"][:2], abs=0.01)
    for player, (name, *numbers) in zip(report["players"], case["table"], strict=True):
        assert (player["name"], player["group"]) == (name, 1)
        assert [player[key] for key in ("elo", "plus", "minus", "games")] == pytest.approx(numbers[:4], abs=1)
    assert report["los"][case["table"][0][0]][case["table"][1][0]] == pytest.approx(
        case["los"][0][1], abs=0.1
    )
    assert "Games skipped: 1 unfinished" in finished.stderr
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"django", "celery", "numba"}


def test_a_missing_file_is_one_line(evoarena):
    finished = evoarena("rate", "absent.pgn")
    assert finished.returncode == 1
    assert finished.stderr == "Error: cannot read absent.pgn: No such file or directory\n"


def test_the_table_with_los_in_words_and_a_prediction():
    lines = run(
        "--los", "--anchor", "B=2000", "--confidence", "90", "--predict", "A", "B"
    ).stdout.splitlines()
    assert lines[0].split() == ["Rank", "Name", "Elo", "+", "-", "Games", "Score", "Oppo.", "Draws"]
    assert lines[2].split()[:6] == ["2", "B", "2000", "0", "0", "7"]
    assert "90% covariance intervals" in lines[-3]
    assert lines[-2].startswith("A is stronger than B with probability 9")
    assert lines[-1].startswith("Moving first against B, A wins")


def test_groups_are_labelled_and_have_no_los_between_them():
    games = GAMES + game("X", "Y", "0-1")
    assert "Group 2" in run(games=games).stdout
    assert json.loads(run("--json", "--los", games=games).stdout)["los"]["X"].keys() == {"Y"}
    with pytest.raises(InputError, match="no chain of games"):
        run("--predict", "A", "X", games=games)


def test_names_stay_text_in_a_spreadsheet_and_a_terminal():
    games = game("=cmd()", "\x1b[2Jx", "1-0")
    [first, _] = csv.DictReader(io.StringIO(run("--csv", "--los", games=games).stdout))
    assert first["name"] == "'=cmd()"
    assert float(first["los: \x1b[2Jx"]) > 50
    assert "\\x1b[2Jx" in run(games=games).stdout


def test_alias_offset_and_minimum_games():
    report = json.loads(run("--json", "--alias", "C=A", "--offset", "A=2800", "--min-games", "7").stdout)
    assert [(player["name"], player["games"]) for player in report["players"]] == [("A", 7), ("B", 7)]
    assert report["players"][0]["elo"] == pytest.approx(2800)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--anchor", "A"], "NAME=ELO"),
        (["--anchor", "A=high"], "must be a number"),
        (["--anchor", "A=1", "--anchor", "A=2"], "two different values"),
        (["--confidence", "100"], "confidence must be between"),
        (["--json", "--csv"], "choose one"),
    ],
)
def test_a_bad_option_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        run(*arguments)


def test_the_manuals_python_example_runs(capsys):
    example = (CHECKOUT / "docs/ratings.md").read_text().partition("```python")[2].partition("```")[0]
    exec(example, {})
    assert "Ada is stronger than Bo" in capsys.readouterr().out
