import numpy as np
import pytest
from scipy import stats

from evolution.experiments.statistics import estimate, holm, p_value
from evolution.experiments.summary import mean_curves, summarise
from evolution.experiments.trials import Trial


def test_the_interval_and_the_test_are_students_and_welchs():
    first, second = np.random.default_rng(0).normal([[0], [1]], [[1], [3]], (2, 12))
    result = estimate(first)
    assert (result.low, result.high) == pytest.approx(
        tuple(stats.ttest_1samp(first, 0).confidence_interval())
    )
    assert p_value(first, second) == pytest.approx(stats.ttest_ind(first, second, equal_var=False).pvalue)


def test_the_papers_table_1_gives_its_p_value():
    standard = stats.zscore(np.arange(10), ddof=1)
    assert p_value(0.80 + 0.24 * standard, 4.79 + 3.44 * standard) == pytest.approx(0.0053, abs=0.0002)


def test_ten_successes_in_ten_leave_room_for_doubt():
    assert estimate([1] * 10, proportion=True).low == pytest.approx(0.7225, abs=1e-4)
    assert p_value([1] * 4, [0] * 4, proportion=True) == pytest.approx(2 / 70)


def test_holms_adjustment():
    assert holm([0.01, None, 0.04, 0.03]) == [
        pytest.approx(0.03),
        None,
        pytest.approx(0.06),
        pytest.approx(0.06),
    ]


@pytest.mark.parametrize("errors", [[1.0], [2.0, 2.0]])
def test_without_variation_there_is_no_test(errors):
    trials = {
        name: [Trial({"sse": error + shift}, {}) for error in errors] for name, shift in (("a", 0), ("b", 1))
    }
    measure = summarise(trials)["sse"]
    assert measure.comparisons[0].p is None
    assert "nan" not in str(measure.rows)


def test_a_finished_run_keeps_its_last_value_in_the_mean_curve():
    curves = [[[1, 50], [0, 0], [8, 2]], [[1, 100], [0, 0], [6, 0]]]
    (series,) = mean_curves({"a": [Trial({}, {"error": curve}) for curve in curves]})["error"].series
    means = dict(zip(series.x, series.y, strict=True))
    assert [means[x] for x in (1, 49, 50, 100)] == [7, 7, 4, 1]
    assert (series.low < series.y).all() and (series.y < series.high).all()
