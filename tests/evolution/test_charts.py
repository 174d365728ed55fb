import json

import numpy as np
import pytest

from evolution.charts import MAX_POINTS, Chart, Series


@pytest.mark.parametrize("count", [1, 2, MAX_POINTS, MAX_POINTS + 1, 100_000])
def test_thinning_keeps_real_points_and_both_ends(count):
    x = np.arange(count)
    data = Series("line", x, 2 * x, low=x, high=3 * x).to_data()

    assert min(count, MAX_POINTS // 2) <= len(data["x"]) <= MAX_POINTS + 1
    assert (data["x"][0], data["x"][-1]) == (0, count - 1)
    assert data["y"] == [2 * value for value in data["x"]]
    assert data["high"] == [3 * value for value in data["x"]]


def test_missing_values_become_gaps_in_valid_json():
    series = [Series("gaps", [1, 2, 3, 4], [0.5, None, np.nan, np.inf]), Series("empty", [], [])]
    data = json.loads(Chart("key", "Title", "x", series).to_json())

    assert [line["y"] for line in data["series"]] == [[0.5, None, None, None], []]
