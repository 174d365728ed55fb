import numpy as np
import pytest

from ratings.bayeselo import Options, Tallies, rate
from ratings.readers.results import read_results
from tests.ratings.oracle import CASES, pgn_of
from tests.ratings.paper import TABLES

WHERE_BAYESELO_IS_RIGHT = list(CASES)[:10]


def rate_case(case, **options):
    return rate(read_results(pgn_of(case)).tallies, Options(**CASES[case]["options"], **options))


def printed(player):
    values = (player.elo, player.plus, player.minus, player.games, player.score, player.opponents)
    return [round(value) for value in (*values, 100 * player.draws / player.games)]


@pytest.mark.parametrize("method", ["newton", "mm"])
@pytest.mark.parametrize("case", WHERE_BAYESELO_IS_RIGHT)
def test_every_printed_number_matches(case, method):
    expected, ratings = CASES[case], rate_case(case, method=method)
    assert ratings.converged
    for name, *numbers in expected["table"]:
        assert printed(ratings[name]) == pytest.approx(numbers, abs=1), name
    model = ratings.model
    assert [model.advantage, model.drawelo] == pytest.approx(expected["fitted"][:2], abs=0.01)
    assert model.scale == pytest.approx(expected["fitted"][2], abs=1e-5)
    los = 100 * ratings.los_matrix([row[0] for row in expected["table"]])
    np.testing.assert_allclose(los, np.array(expected["los"], float), atol=0.1)


@pytest.mark.parametrize("case", TABLES)
def test_the_papers_tables(case):
    rows = [line.split() for line in TABLES[case].strip().splitlines()]
    ratings = rate_case(case)
    los = np.floor(100 * ratings.los_matrix([row[0] for row in rows]) + 1e-6)
    for (name, *cells), our_los in zip(rows, los, strict=True):
        numbers = [np.nan if cell == "-" else int(cell) for cell in cells]
        assert round(ratings[name].elo) == numbers[0]
        assert printed(ratings[name])[1:3] == pytest.approx(numbers[1:3], abs=1)
        np.testing.assert_allclose(our_los, numbers[3:], atol=1)


def test_groups_that_never_met_keep_their_gaps_and_are_rated_apart():
    ratings, table = rate_case("11_disconnected"), CASES["11_disconnected"]["table"]
    assert ratings.groups == 2
    assert "never met" in ratings.notes[0]
    for group in (1, 2):
        rows = [row for row in table if ratings[row[0]].group == group]
        mean = np.mean([row[1] for row in rows])
        for name, elo, plus, minus, *_ in rows:
            assert printed(ratings[name])[:3] == pytest.approx([elo - mean, plus, minus], abs=1)
    groups = np.array([player.group for player in ratings.players])
    comparable = (groups[:, None] == groups) & ~np.eye(len(groups), dtype=bool)
    assert (np.isfinite(ratings.los_matrix()) == comparable).all()


def test_self_play_and_unfinished_games_are_counted_and_change_nothing():
    case = "12_selfplay_and_unfinished"
    results = read_results(pgn_of(case))
    assert results.skipped == {"unfinished": 7, "unnamed": 0, "self_play": 8}
    without = Tallies.from_rows(row[:5] for row in CASES[case]["games"] if row[0] != row[1])
    assert list(map(printed, rate(results.tallies).players)) == list(map(printed, rate(without).players))
    for name, elo, plus, *_ in CASES[case]["table"]:
        ours = rate_case(case)[name]
        assert ours.elo == pytest.approx(elo, abs=1.5)
        # Bayeselo takes the self-play for evidence.
        assert ours.plus > plus + 5 if name == "Bot02" else ours.plus == pytest.approx(plus, abs=1.5)
