import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from evolution.charts import MAX_POINTS
from evolution.engine import Generation
from evolution.engine.history import History


def rows(start, stop):
    numbers = np.arange(start, stop)
    elo = np.where(numbers % 7 == 0, numbers, np.nan)
    return History(["generation", "elo"], np.column_stack([numbers, elo]))


@settings(max_examples=25)
@given(st.lists(st.integers(1, 20_000), min_size=1, max_size=8))
def test_thinning_on_the_way_equals_thinning_at_the_end(lengths):
    overview, start = History(), 1
    for length in lengths:
        overview = History.joined([overview, rows(start, start + length)]).thinned()
        start += length

    np.testing.assert_array_equal(overview.table, rows(1, start).thinned().table)
    assert len(overview) <= 2 * MAX_POINTS + 2
    assert overview["generation"][[0, -1]].tolist() == [1, start - 1]


def test_totals_run_on_across_saves_and_new_columns_are_gaps_before():
    first = History().sequel([(Generation(1, 4, 10, {}, {"keep": [1, 2]}, [], None, None), 0.5)])
    first = History.from_bytes(first.to_bytes())
    second = first.sequel(
        [(Generation(2, 8, 20, {"error": 0.25}, {"add": [0, 3]}, ["birth"], None, None), 1)]
    )
    whole = History.joined([first, History.from_bytes(second.to_bytes())])

    assert list(whole.rows(["generation", "seconds", "born:keep", "born:add", "error"])) == [
        [1, 0.5, 2, None, None, ""],
        [2, 1.5, 2, 3, 0.25, "birth"],
    ]
