"""Our faster ways to score rows give what scikit-learn's own do."""

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline

from lane_departure.core.stand_in import stand_in
from lane_departure.modelling.neighbours import is_plain_vote, vote_shares
from lane_departure.modelling.pipelines import Recipe, likeliest_kinds, raw_scores
from lane_departure.modelling.stored_estimators import boosted_margins
from lane_departure.stored.fitted_numbers import boosting_numbers
from support.tables import make_rows

SYNTHETIC_VALUES = {
    "smooth": lambda values: values,
    "ties": lambda values: values.round(),
    "too close for single precision": lambda values: 30 + values / 300,
    "some far away": lambda values: values**9,
    "too large for single precision": lambda values: values * 1e25,
}


@pytest.mark.parametrize("shape", SYNTHETIC_VALUES)
@pytest.mark.parametrize(("k", "stored_rows"), [(1, 10), (5, 53), (45, 3001)])
def test_the_votes_of_neighbours_are_scikit_learns(shape, k, stored_rows):
    rng = np.random.default_rng(0)
    values = SYNTHETIC_VALUES[shape](rng.normal(size=(stored_rows + 1000, 4)))
    model = KNeighborsClassifier(k, algorithm="brute")
    model.fit(values[:stored_rows], rng.choice([0, 2, 3], stored_rows))
    assert is_plain_vote(model)
    np.testing.assert_array_equal(vote_shares(model, values), model.predict_proba(values))


@pytest.mark.parametrize("options", [{"weights": "distance"}, {"metric": "manhattan"}])
def test_other_weights_and_distances_are_respected(options):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(600, 4))
    model = KNeighborsClassifier(5, **options).fit(values[:300], rng.integers(0, 3, 300))
    expected = 1 + model.predict_proba(values)[:, 1:].argmax(axis=1)
    np.testing.assert_array_equal(likeliest_kinds(Pipeline([("model", model)]), values), expected)


@pytest.mark.parametrize("leaves", [2, 15, 64, 65, 200])
def test_boosted_trees_of_any_size_score_rows_with_gaps_as_scikit_learn_does(leaves):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(35_000, 3))
    targets = values.prod(axis=1)
    values[rng.random(values.shape) < 0.1] = np.nan
    model = HistGradientBoostingRegressor(max_iter=4, max_leaf_nodes=leaves, min_samples_leaf=2)
    model.fit(values[:3000], targets[:3000])
    margins = boosted_margins(boosting_numbers(model), values)
    np.testing.assert_allclose(margins[:, 0], model.predict(values), atol=1e-12)


@pytest.mark.parametrize("kernel", ["rbf", "poly", "linear"])
def test_the_approximate_svm_scores_in_one_step_as_its_two_steps_do(kernel):
    rows = make_rows(stand_in(5000))
    pipeline = Recipe("svm", {"C": 1, "kernel": kernel}, len(rows), 0).fit(rows.training)
    expected = pipeline.decision_function(rows.values)
    np.testing.assert_allclose(raw_scores(pipeline, rows.values), expected, atol=1e-7)
