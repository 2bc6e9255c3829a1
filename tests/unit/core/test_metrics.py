"""Metrics and their intervals. The truth is scikit-learn's, or a textbook formula."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference
from sklearn.calibration import calibration_curve

from lane_departure.analysis.evaluation import reliability_curve
from lane_departure.analysis.model_comparisons import (
    paired_difference,
)
from lane_departure.core import resampling
from lane_departure.core.intervals import (
    auc_interval,
    scored_with_intervals,
    share_with_interval,
    wilson,
)
from lane_departure.core.metrics import all_metrics, auc, thinned, threshold_sweep
from lane_departure.core.resampling import Bootstrap
from support.scores import scored


def intervals(labels, scores, groups=None):
    bootstrap = Bootstrap(labels, np.arange(len(labels)) if groups is None else groups, 0)
    return scored_with_intervals(bootstrap, scores, 0.5, bootstrap.metrics(scores, 0.5))


def delong_error(labels, *scores):
    """DeLong's standard error of one AUC, or of the difference of two."""
    wins = [np.sign(s[labels == 1][:, None] - s[labels == 0]) / 2 + 0.5 for s in scores]
    table = wins[0] - (wins[1] if len(wins) > 1 else 0)
    return np.sqrt(sum(table.mean(axis).var(ddof=1) / table.shape[1 - axis] for axis in (0, 1)))


def test_the_chapters_ten_labels_give_precision_and_recall_of_three_quarters():
    labels, said = np.array([[0, 0, 1, 1, 0, 1, 0, 1, 0, 0], [0, 0, 1, 0, 0, 1, 1, 1, 0, 0]])
    found = all_metrics(labels, said.astype(float), 0.5)
    assert (found["precision"], found["recall"], found["accuracy"]) == (0.75, 0.75, 0.8)


@given(seed=st.integers(0, 999), digits=st.integers(0, 3))
def test_every_metric_equals_scikit_learns_ties_included(seed, digits):
    labels, scores = scored(80, seed)
    scores = scores.round(digits)
    alarms = scores >= 0.5
    assert all_metrics(labels, scores, 0.5) == pytest.approx(
        {
            "auc": reference.roc_auc_score(labels, scores),
            "average_precision": reference.average_precision_score(labels, scores),
            "f1": reference.f1_score(labels, alarms),
            "precision": reference.precision_score(labels, alarms),
            "recall": reference.recall_score(labels, alarms),
            "accuracy": reference.accuracy_score(labels, alarms),
            "brier": reference.brier_score_loss(labels, scores),
        }
    )


def test_the_sweep_visits_every_distinct_score():
    labels, scores = scored(300)
    sweep = threshold_sweep(labels, scores.round(2))
    precision, recall, levels = reference.precision_recall_curve(labels, scores.round(2))
    np.testing.assert_allclose(
        sweep[["threshold", "precision", "recall"]].T, [levels, precision[:-1], recall[:-1]]
    )
    few = thinned(sweep, 20)
    assert len(few) <= 20 and few.index[0] == 0 and few.index[-1] == sweep.index[-1]


def test_56_of_60_gets_wilsons_interval():
    labels = np.repeat([0, 1], 30)
    scores = np.where(np.arange(60) < 4, 0.9, 0.1 + 0.8 * labels)
    assert intervals(labels, scores)["accuracy"][1:] == pytest.approx((0.841, 0.974), abs=5e-4)
    assert wilson(3 / 17, 17)[1:] == pytest.approx(
        stats.binomtest(3, 17).proportion_ci(method="wilson")
    )


@pytest.mark.parametrize("groups", [None, np.arange(40) % 8])
def test_a_perfect_score_has_no_zero_width_interval(groups):
    labels = np.repeat([0, 1], 20)
    for metric, (value, low, high) in intervals(labels, labels.astype(float), groups).items():
        assert low <= value <= high and high - low > 0.05, metric


def test_the_auc_interval_tends_to_hanley_and_mcneils_on_many_rows():
    area = 0.8
    count = 5000
    terms = area * (1 - area) + (count - 1) * (
        area / (2 - area) + 2 * area**2 / (1 + area) - 2 * area**2
    )
    reach = 1.96 * np.sqrt(terms) / count
    assert auc_interval(area, count, count)[1:] == pytest.approx(
        (area - reach, area + reach), abs=2e-4
    )


@pytest.mark.parametrize("bound", [10_000, 150])
def test_bootstrap_errors_match_delongs_also_when_rows_and_scores_are_pooled(monkeypatch, bound):
    monkeypatch.setattr(resampling, "MAX_UNITS", bound * 4)
    monkeypatch.setattr(resampling, "MAX_LEVELS", bound)
    labels, scores = scored(1500)
    other = scores + np.random.default_rng(1).normal(0, 0.15, 1500)
    bootstrap = Bootstrap(labels, np.arange(1500), 0)
    first, second = (bootstrap.ranking(each)["auc"] for each in (scores, other))
    assert bootstrap.standard_error(first) == pytest.approx(delong_error(labels, scores), rel=0.1)
    difference = auc(labels, scores) - auc(labels, other)
    found = paired_difference(bootstrap, difference, first - second)
    assert stats.norm.isf(found["p"] / 2) == pytest.approx(
        difference / delong_error(labels, scores, other), rel=0.12
    )


def test_copying_each_row_within_its_group_does_not_narrow_an_interval():
    labels, scores = scored(150)
    copies = np.repeat(np.arange(150), 20)
    alone = intervals(labels, scores)
    for metric, (_, low, high) in intervals(labels[copies], scores[copies], copies).items():
        assert high - low > 0.6 * (alone[metric][2] - alone[metric][1]), metric
    _, low, high = intervals(labels[copies], scores[copies])["auc"]
    assert high - low < 0.35 * (alone["auc"][2] - alone["auc"][1])


def test_the_reliability_curve_equals_scikit_learns():
    labels, scores = scored(2000)
    curve = reliability_curve(labels, scores)
    np.testing.assert_allclose(
        curve[["observed", "predicted"]].T,
        calibration_curve(labels, scores, n_bins=10, strategy="uniform"),
    )


def test_an_interval_on_few_groups_reaches_as_far_as_students_t():
    """With groups of one size, the accuracy is the mean of the groups' own accuracies."""
    accuracies = np.array([0.46, 0.48, 0.52, 0.54])
    groups = np.repeat(np.arange(4), 5000)
    labels = np.arange(len(groups)) % 2
    is_right = np.tile(np.arange(5000), 4) < 5000 * accuracies[groups]
    found = intervals(labels, np.where(is_right, labels, 1.0 - labels), groups)["accuracy"]
    textbook = stats.ttest_1samp(accuracies, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(textbook, abs=0.005)


def test_a_share_that_differs_between_groups_gets_the_interval_of_the_groups():
    groups = np.repeat(np.arange(8), 100)
    bootstrap = Bootstrap(np.arange(800) % 2, groups, 0)
    found = share_with_interval(bootstrap, hits=groups < 4, among=np.ones(800, dtype=bool))
    # Eight groups are like eight tosses of a coin. As 800 rows, they would give ±0.035.
    assert found.value == 0.5 and found.low < 0.25 and found.high > 0.75


def test_the_interval_of_f1_holds_the_true_f1_nineteen_times_in_twenty():
    chances = {"tp": 0.3, "fp": 0.1, "fn": 0.1, "tn": 0.5}
    true_f1 = 0.75
    held = 0
    for seed in range(200):
        cells = np.random.default_rng(seed).choice(list(chances), 80, p=list(chances.values()))
        labels = np.isin(cells, ["tp", "fn"]).astype(int)
        found = intervals(labels, np.isin(cells, ["tp", "fp"]).astype(float))["f1"]
        held += found.low <= true_f1 <= found.high
    assert 182 <= held <= 198


def test_a_perfect_score_on_five_groups_is_as_sure_as_five_of_five():
    labels = np.arange(1000) % 2
    found = intervals(labels, labels.astype(float), np.repeat(np.arange(5), 200))["accuracy"]
    assert found.low == pytest.approx(stats.binomtest(5, 5).proportion_ci(method="wilson").low)


@pytest.mark.parametrize(("groups_with_departures", "has_interval"), [(2, False), (3, True)])
def test_departures_in_under_three_groups_give_no_interval(groups_with_departures, has_interval):
    labels, scores = scored(1000)
    groups = np.repeat(np.arange(10), 100)
    labels[groups >= groups_with_departures] = 0
    assert np.isfinite(intervals(labels, scores, groups)["auc"].low) == has_interval
