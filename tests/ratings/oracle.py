"""Games generated for these tests, and what Bayeselo 0057 printed for them.

In `cases/`, a row of `games` is white, black, wins, draws, losses and unfinished games, and a row of `table`
is name, Elo, plus, minus, games, score, opponents and draws. `fitted` is advantage, drawelo and scale.
"""

import json
from pathlib import Path

CASES = {
    path.stem: json.loads(path.read_text()) for path in sorted(Path(__file__).with_name("cases").iterdir())
}


def game(white, black, result, moves=""):
    return f'[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n\n{moves}{result}\n\n'


def pgn_of(case):
    return "".join(
        game(white, black, result) * count
        for white, black, *counts in CASES[case]["games"]
        for result, count in zip(("1-0", "1/2-1/2", "0-1", "*"), counts, strict=True)
    ).encode()
