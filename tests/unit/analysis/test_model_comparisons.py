"""Paired comparisons of models."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

from lane_departure.analysis.model_comparisons import (
    COMPARED,
    compare_models,
    holm,
    paired_difference,
)
from lane_departure.analysis.model_findings import model_findings
from lane_departure.core.metrics import all_metrics, auc
from lane_departure.core.resampling import Bootstrap

LABELS = np.arange(1000) % 2
SCORES = LABELS + np.random.default_rng(0).normal(size=1000)


def test_equally_good_models_are_seldom_told_apart_in_grouped_data():
    alarms = 0
    for seed in range(200):
        rng = np.random.default_rng(seed)
        groups = np.repeat(np.arange(12), 30)
        labels = rng.integers(2, size=360)
        one, other = (
            labels * rng.normal(1.2, 0.6, 12)[groups] + rng.normal(size=360) for _ in "ab"
        )
        bootstrap = Bootstrap(labels, groups, seed)
        spread = bootstrap.ranking(one.round(1))["auc"] - bootstrap.ranking(other.round(1))["auc"]
        alarms += (
            paired_difference(bootstrap, auc(labels, one) - auc(labels, other), spread)["p"] < 0.05
        )
    assert 2 <= alarms <= 18


@pytest.mark.parametrize("p_values", [[0.3], [0.04, 0.001, 0.04, 0.012, 0.9, 0.5, 0.0]])
def test_holms_adjustment_equals_that_of_statsmodels(p_values):
    np.testing.assert_allclose(holm(np.array(p_values)), multipletests(p_values, method="holm")[1])


def test_two_perfect_models_differ_by_an_interval_that_is_not_zero_wide():
    labels = np.repeat([0, 1], 30)
    found = paired_difference(Bootstrap(labels, np.arange(60), 0), 0.0, np.zeros(1000))
    assert found["p"] == 1 and found["low"] < -0.01 and found["high"] > 0.01


def test_a_good_model_is_told_from_guessing_though_one_group_holds_most_departures():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(15), 200)
    labels = (rng.random(3000) < np.where(groups == 0, 0.45, 0.04)).astype(int)
    scores = 2 * labels + rng.normal(size=3000)
    bootstrap = Bootstrap(labels, groups, 0)
    resampled = bootstrap.ranking(scores)["auc"] - 0.5
    assert bootstrap.freedom < 5
    assert paired_difference(bootstrap, auc(labels, scores) - 0.5, resampled)["p"] < 0.05 / 30


def test_a_difference_that_only_the_unadjusted_test_finds_is_not_called_distinct():
    rng = np.random.default_rng(0)
    labels = np.arange(2000) % 2
    bootstrap = Bootstrap(labels, np.arange(2000), 0)
    noise = rng.normal(size=len(bootstrap.ranking(rng.random(2000))["auc"]))
    noise = 0.01 * noise / noise.std()
    # Two standard errors and a tenth: p is near 0.04 for one test, and there are two.
    values = {"one": dict.fromkeys(COMPARED, 0.821), "other": dict.fromkeys(COMPARED, 0.8)}
    resampled = {"one": dict.fromkeys(COMPARED, noise), "other": dict.fromkeys(COMPARED, 0 * noise)}
    table = compare_models(bootstrap, values, resampled)
    assert table["p"].between(0.025, 0.05).all() and not table["distinct"].any()


def compared(**scores):
    bootstrap = Bootstrap(LABELS, np.arange(len(LABELS)), 0)
    values = {name: all_metrics(LABELS, own, 0.5) for name, own in scores.items()}
    resampled = {name: bootstrap.ranking(own) for name, own in scores.items()}
    return compare_models(bootstrap, values, resampled)


def test_a_small_gain_shows_because_both_models_scored_the_same_rows():
    """The gain is below the standard error of either AUC, so an unpaired test would miss it."""
    row = compared(better=SCORES + 0.02 * LABELS, plain=SCORES).iloc[0]
    assert row["metric"] == "auc" and 0 < row["difference"] < 0.01
    assert row["low"] > 0 and row["distinct"]


@pytest.mark.parametrize("order", [["good", "poor"], ["poor", "good"]])
@pytest.mark.parametrize(("chosen", "answer"), [("good", "better"), ("poor", "worse")])
def test_the_report_is_told_which_way_two_models_differ(order, chosen, answer):
    scores = {"good": SCORES + LABELS, "poor": SCORES}
    tables = {
        "comparisons": compared(**{name: scores[name] for name in order}),
        "models": pd.DataFrame({"model": order, "chosen": [name == chosen for name in order]}),
    }
    (rival,) = set(order) - {chosen}
    assert next(model_findings(tables)) == ("standing", rival, answer)
