from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special

from benchmarks.made_up_games import ladder, mixed
from ratings.bayeselo import (
    Model,
    Options,
    Tallies,
    chance_stronger,
    covariance,
    curvature,
    fit,
    los_in_words,
    rate,
    rate_against_fixed,
    rating,
)
from ratings.bayeselo.arrays import distinct
from ratings.errors import InputError

K = np.log(10) / 400
TRIO = [("A", "B", 6, 2, 2), ("B", "C", 5, 3, 2), ("C", "A", 1, 4, 5), ("B", "A", 4, 1, 5)]


def rate_rows(rows, **options):
    return rate(Tallies.from_rows(rows), Options(**options))


def tallies_of(games):
    players = max(games.first.max(), games.second.max()) + 1
    return Tallies.from_outcomes([f"P{player}" for player in range(players)], *games)


def slopes_by_hand(tallies, ratings, prior=2):
    """The log-likelihood's slope in each rating, game by game from the model's definition."""
    games, slopes, model = Counter(), Counter(), ratings.model
    for first, second, *counts in tallies.rows():
        games.update({first: sum(counts), second: sum(counts)})
    for first, second, wins, draws, losses in tallies.rows():
        virtual = prior / 4 * (wins + draws + losses) * (1 / games[first] + 1 / games[second])
        for one, other, won, lost in ((first, second, wins + draws, losses + draws), (second, first, 0, 0)):
            lead = (ratings[one].elo - ratings[other].elo) / model.scale + model.advantage
            slope = (won + virtual) * special.expit(K * (model.drawelo - lead))
            slope -= (lost + virtual) * special.expit(K * (model.drawelo + lead))
            slopes.update({one: slope, other: -slope})
    return slopes


def test_a_long_ladder_reaches_the_optimum_and_mm_alone_admits_that_it_did_not(monkeypatch):
    tallies = tallies_of(ladder(1000, 100_000, np.random.default_rng(1)))
    ratings = rate(tallies)
    assert ratings.converged
    assert max(map(abs, slopes_by_hand(tallies, ratings).values())) < 1e-6

    monkeypatch.setattr(fit, "MAX_SWEEPS", 200)
    stalled = rate(tallies, Options(method="mm"))
    error = max(abs(player.elo - ratings[player.name].elo) for player in stalled.players)
    assert error > 500
    assert not stalled.converged
    assert "did not converge" in stalled.notes[0]


@pytest.mark.parametrize("fitted", [False, True])
def test_the_direct_and_the_iterative_solver_agree(monkeypatch, fitted):
    tallies, options = (
        tallies_of(mixed(60, 900, np.random.default_rng(1))),
        Options(fit_advantage=fitted, fit_drawelo=fitted),
    )
    banded = rate(tallies, options)
    monkeypatch.setattr(curvature, "_BAND_BUDGET", 0)
    monkeypatch.setattr(curvature, "_THIN_BAND", 3)
    for player in rate(tallies, options).players:
        assert player.elo == pytest.approx(banded[player.name].elo, abs=1e-3)


@pytest.mark.parametrize("anchors", [{}, {"P0": 100, "P1": 300}])
def test_a_pool_too_large_to_invert_gets_variance_intervals_and_the_same_los(monkeypatch, anchors):
    tallies, names = tallies_of(mixed(30, 600, np.random.default_rng(1))), ["P3", "P0", "P7"]
    expected = rate(tallies, Options(anchors=anchors)).covariance(names)
    monkeypatch.setattr(rating, "MAX_INVERTED", 20)
    monkeypatch.setattr(covariance, "MAX_INVERTED", 20)
    large = rate(tallies, Options(anchors=anchors))
    assert large.intervals == "variance"
    assert "variance intervals" in large.notes[0]
    np.testing.assert_allclose(large.covariance(names), expected, atol=1e-4)


counts = st.sampled_from([0, 0, 0, 1, 2, 7, 1000])
players = st.sampled_from("ABCDEF")


@settings(max_examples=250)
@given(
    rows=st.lists(st.tuples(players, players, counts, counts, counts), min_size=1, max_size=8),
    options=st.fixed_dictionaries(
        {
            "prior": st.sampled_from([0, 0.5, 2]),
            "drawelo": st.sampled_from([0, 97.3, 900]),
            "advantage": st.sampled_from([-400, 32.8]),
            "fit_advantage": st.booleans(),
            "fit_drawelo": st.booleans(),
            "intervals": st.sampled_from(["covariance", "variance", "exactdist"]),
            "anchors": st.sampled_from([{}, {}, {"A": 1500}, {"A": 0, "B": 2500}]),
        }
    ),
)
def test_any_games_give_the_finite_optimum_or_a_message(rows, options):
    tallies = Tallies.from_rows(rows)
    try:
        ratings = rate(tallies, Options(**options))
    except InputError:
        risky = options["prior"] == 0 or options["fit_advantage"] or options["fit_drawelo"]
        assert risky or not tallies.names or not options["anchors"].keys() <= set(tallies.names)
        return
    assert ratings.converged
    slopes = slopes_by_hand(tallies, ratings, options["prior"])
    for player in ratings.players:
        assert np.isfinite([player.elo, player.plus, player.minus, player.opponents]).all()
        assert player.anchored or abs(slopes[player.name]) < 1e-5 * player.games


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ([("A", "B", 9, 0, 0)], {"prior": 0}, "'A' won every game against 'B'"),
        ([("A", "B", 0, 0, 9)], {"prior": 0}, "'B' won every game against 'A'"),
        ([("A", "B", 0, 9, 0)], {"fit_drawelo": True}, "every game is drawn"),
        ([("A", "B", 0, 0, 9), ("B", "A", 0, 0, 9)], {"fit_advantage": True, "prior": 0}, "one colour"),
        ([("A", "B", 0, 0, 9), ("B", "A", 0, 0, 9)], {"fit_advantage": True, "fit_drawelo": True}, "colour"),
        ([("A", "B", 5, 1, 3)], {"fit_advantage": True, "prior": 0}, "never change colours"),
        ([("A", "A", 5, 1, 3)], {}, "no finished games"),
        ([("A", "B", -1, 1, 3)], {}, "zero or more"),
        (TRIO, {"anchors": {"Z": 0}}, "anchor 'Z' matches no player"),
        (TRIO, {"min_games": 99}, "the most is 30"),
        (TRIO, {"drawelo": float("nan")}, "drawelo must be between"),
    ],
)
def test_a_senseless_question_names_its_cause(rows, options, cause):
    with pytest.raises(InputError, match=cause):
        rate_rows(rows, **options)


def test_the_second_mover_always_winning_gives_a_finite_negative_advantage():
    ratings = rate_rows([("A", "B", 0, 0, 9), ("B", "A", 0, 0, 9)], fit_advantage=True)
    assert -1000 < ratings.model.advantage < -300
    assert ratings.los("A", "B") == pytest.approx(0.5)


def test_an_offset_only_shifts():
    plain, by_mean = rate_rows(TRIO), rate_rows(TRIO, offset=2000)
    by_player = rate_rows(TRIO, offset=2800, offset_player="C")
    for player in plain.players:
        assert by_mean[player.name].elo == pytest.approx(player.elo + 2000)
        assert by_player[player.name].elo == pytest.approx(player.elo - plain["C"].elo + 2800)
        assert by_player[player.name].plus == player.plus


def test_one_anchor_keeps_gaps_and_los():
    plain, anchored = rate_rows(TRIO), rate_rows(TRIO, anchors={"C": 1000})
    assert (anchored["C"].elo, anchored["C"].plus) == (1000, 0)
    assert anchored["A"].elo == pytest.approx(1000 + plain["A"].elo - plain["C"].elo, abs=1e-3)
    np.testing.assert_allclose(anchored.los_matrix(), plain.los_matrix(), atol=1e-6)


def test_anchors_join_groups_that_never_met():
    ratings = rate_rows([("A", "B", 5, 0, 5), ("C", "D", 5, 0, 5)], anchors={"A": 0, "C": 900}, advantage=0)
    assert ratings.groups == 1
    assert [ratings[name].elo for name in "BD"] == pytest.approx([0, 900], abs=1e-3)
    assert ratings.los("D", "B") > 0.999
    assert ratings.los("C", "A") == 1


def test_players_with_few_games_count_but_are_not_listed():
    ratings = rate_rows(TRIO, min_games=25)
    assert [player.name for player in ratings.players] == ["A", "B"]
    assert ratings["A"] == rate_rows(TRIO)["A"]


@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.9999])
def test_exact_intervals_hold_far_outside_bayeselos_grid(confidence):
    """With no draws and no prior, the chance of a win has a beta distribution."""
    options = {"advantage": 0, "drawelo": 0, "prior": 0, "intervals": "exactdist", "confidence": confidence}
    player = rate_rows([("A", "B", 20, 0, 2)], anchors={"B": 3000}, **options)["A"]
    ends = 3000 + special.logit(special.betaincinv(20, 2, [(1 - confidence) / 2, (1 + confidence) / 2])) / K
    assert [player.elo - player.minus, player.elo + player.plus] == pytest.approx(ends, abs=1)


def test_predictions_match_the_games_that_were_fitted():
    rows = [("A", "B", 600, 300, 100)]
    ratings = rate_rows(rows, prior=0, fit_drawelo=True)
    assert ratings.predict("A", "B") == pytest.approx((0.6, 0.3, 0.1), abs=1e-6)


def test_one_player_against_fixed_opponents():
    records = [(300, 4, 1, 0), (900, 2, 2, 3), (1877, 0, 0, 2)]

    def surprise(elo):
        counts = [(opponent, np.array(results)) for opponent, *results in [*records, (200, 0, 1, 0)]]
        return -sum(results @ np.log(Model(0).predict(elo, opponent)) for opponent, results in counts)

    best = optimize.minimize_scalar(surprise, bounds=(0, 2000)).x
    assert rate_against_fixed(records, 200).elo == pytest.approx(best, abs=0.01)
    loser, winner = rate_against_fixed([(1877, 0, 0, 20)], 200), rate_against_fixed([(200, 1, 0, 0)], 200)
    assert loser.elo == pytest.approx(200, abs=1)
    assert loser.elo - loser.minus < winner.elo - winner.minus


@pytest.mark.parametrize(
    ("gap", "words"),
    [
        (1.13, "A is stronger than B with probability 87%"),
        (-1.13, "B is stronger than A with probability 87%"),
        (9, "A is stronger than B with probability over 99%"),
        (0, "A and B are equally likely to be the stronger"),
    ],
)
def test_los_in_words(gap, words):
    assert los_in_words("A", "B", chance_stronger(gap, 1)) == words


@given(st.lists(st.integers(0, 9) | st.integers(0, 2**62)))
def test_distinct_is_numpys_unique(keys):
    keys = np.array(keys, np.int64)
    for ours, theirs in zip(distinct(keys), np.unique(keys, return_inverse=True), strict=True):
        np.testing.assert_array_equal(ours, theirs)
