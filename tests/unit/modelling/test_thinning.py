"""Rare departures are all kept, other rows are thinned, and the probabilities stay true."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score

from lane_departure.core.rows import TEST_FOLD, Rows
from lane_departure.modelling.models import MODELS
from lane_departure.modelling.pipelines import Recipe
from lane_departure.modelling.stored_models import (
    read_fold_models,
    read_model,
    rebuilt_model,
    save_fold_models,
    save_model,
    scikit_learn_pipeline,
)
from lane_departure.modelling.training import train_and_score, train_model
from lane_departure.stored.number_files import read_numbers

THINNED = ["svm", "knn", "boosting"]


def true_probability(values):
    """About 2% on average."""
    return expit(1.3 * values[:, 0] - 0.7 * values[:, 1] - 4.9)


def synthetic_rows(count, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(count, 2))
    labels = (rng.random(count) < true_probability(values)).astype(int)
    order = np.arange(count)
    return Rows(["a", "b"], values, labels, order, order % 4, order, order)


def first_point(model):
    return {name: values[:1] for name, values in MODELS[model].grid.items()}


@pytest.mark.parametrize(
    ("model", "count", "departures", "kept", "kept_departures"),
    [
        ("knn", 2500, 30, 2500, 30),
        ("knn", 9000, 30, 2500, 30),
        ("knn", 9000, 400, 4400, 400),
        ("knn", 9000, 900, 9000, 900),
        ("knn", 90_000, 3000, 15_000, 3000),
        ("knn", 90_000, 8000, 15_000, 7500),
        ("svm", 9000, 400, 4400, 400),
        ("boosting", 9000, 400, 4400, 400),
        ("tree", 9000, 400, 9000, 400),
        ("logistic", 9000, 400, 9000, 400),
    ],
)
def test_which_rows_a_fit_sees(model, count, departures, kept, kept_departures):
    rows = replace(synthetic_rows(count), labels=(np.arange(count) < departures).astype(int))
    seen = Recipe.usual(model, {}, count, 0).rows_to_fit(rows)
    assert len(seen) == pytest.approx(kept, abs=2)  # Each fold rounds its share.
    assert seen.labels.sum() == kept_departures


@pytest.mark.parametrize("with_further", [False, True])
@pytest.mark.parametrize("model", THINNED)
def test_probabilities_come_out_at_the_truth(model, with_further):
    training = synthetic_rows(50_000).training
    more = synthetic_rows(80_000, seed=1).training
    further = more.take(more.labels == 1) if with_further else None
    trained = train_model(model, first_point(model), training, 0, further)
    unseen = synthetic_rows(20_000, seed=2).values
    for values, scores in [
        (training.values, trained.validation_scores),
        (unseen, trained.fitted.scores(unseen)),
    ]:
        truth = true_probability(values)
        assert scores.mean() == pytest.approx(truth.mean(), rel=0.1)
        for low, high in [(0.005, 0.02), (0.02, 0.1), (0.1, 1)]:
            in_band = (scores >= low) & (scores < high)
            assert scores[in_band].mean() == pytest.approx(truth[in_band].mean(), rel=0.3)


def test_the_tables_give_the_sample_and_precisions_at_the_true_share():
    rows = synthetic_rows(50_000)
    training = rows.training
    _, tables = train_and_score("svm", first_point("svm"), rows, 0)
    (summary,) = tables["summary"].itertuples()
    assert summary.fitted_rows == summary.tuning_rows
    assert summary.fitted_rows == pytest.approx(11 * training.labels.sum(), abs=2)
    assert sorted(tables["scores"]["row"]) == list(rows.numbers)
    # On the thinned rows as they are, it would be more than twice as high.
    best_possible = average_precision_score(training.labels, true_probability(training.values))
    assert tables["tuning"]["average_precision"][0] == pytest.approx(best_possible, rel=0.2)
    assert summary.train_average_precision == pytest.approx(best_possible, rel=0.2)


@pytest.mark.parametrize("model", THINNED)
def test_thinned_models_are_stored_and_fitted_again_as_they_were(tmp_path, model):
    rows = synthetic_rows(8000)
    training = rows.training
    trained = train_model(model, first_point(model), training, 0)
    save_fold_models(trained, tmp_path / "folds.npz")
    stored = read_fold_models(tmp_path / "folds.npz")
    in_fold = training.folds == 2
    scores = stored[2].scores(training.values[in_fold])
    np.testing.assert_allclose(scores, trained.validation_scores[in_fold], atol=1e-7)
    again = scikit_learn_pipeline(stored[TEST_FOLD], rows)
    assert type(again["model"]) is type(trained.fitted.scorer["model"])


@pytest.mark.parametrize(("model", "rows_then"), [("knn", 60_000), ("svm", 50_000)])
def test_a_recipe_of_an_older_format_is_not_thinned(tmp_path, model, rows_then):
    small = synthetic_rows(2000).training
    save_model(train_model(model, first_point(model), small, 0).fitted, small, tmp_path / "m.npz")
    numbers = read_numbers((tmp_path / "m.npz").read_bytes())
    del numbers["recipe"]["max_rows"], numbers["recipe"]["thins"]
    large = synthetic_rows(100_000)
    assert len(rebuilt_model(numbers).recipe.rows_to_fit(large)) == pytest.approx(rows_then, abs=4)
    assert len(read_model(tmp_path / "m.npz").recipe.rows_to_fit(large)) < 25_000
