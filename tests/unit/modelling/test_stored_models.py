"""A stored model scores as scikit-learn's own fit did, and holds no code."""

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from lane_departure.core.rows import TEST_FOLD, Rows
from lane_departure.modelling.models import MODELS, Model
from lane_departure.modelling.pipelines import Calibration, Fitted, Recipe, likeliest_kinds
from lane_departure.modelling.prediction import Predictor
from lane_departure.modelling.stored_models import (
    read_fold_models,
    read_model,
    rebuilt_model,
    save_fold_models,
    save_model,
    scikit_learn_pipeline,
)
from lane_departure.modelling.training import train_model
from lane_departure.modelling.training_range import TrainingRange
from lane_departure.stored.number_files import read_numbers
from support.messages import message

VARIANTS = [(name, {}, 400) for name in MODELS]
VARIANTS += [("svm", {"kernel": k}, rows) for k in ("linear", "poly") for rows in (400, 4000)]
VARIANTS += [("svm", {}, 4000), ("knn", {"weights": "distance", "metric": "manhattan"}, 400)]


def synthetic_rows(count, classes, columns, seed):
    """Numbers with gaps and ties, one that is always empty, and a category with rare values."""
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(count, 4)) * [1, 100, 1, np.nan]
    numbers[:, 2] = numbers[:, 2].round()
    drift = numbers[:, 0] + rng.normal(0, 0.5, count)
    numbers[rng.random(count) < 0.1, 1] = np.nan
    road = np.where(rng.random(count) < 0.5, drift > 0, rng.integers(0, 160, count))
    kinds = np.select([drift > 0.7, drift < -0.7], [1, classes - 1], 0)
    order = np.arange(count)
    rows = Rows(
        ["a", "b", "c", "empty", "road"],
        np.column_stack([numbers, road]),
        np.minimum(kinds, 1),
        order,
        order % 4,
        order,
        order,
        {"road": [f"road {number}" for number in range(160)]},
        kinds,
    )
    return rows.with_features(columns)


def fit(model, choices, rows):
    parameters = {name: values[0] for name, values in MODELS[model].grid.items()} | choices
    parameters |= {"trees": 12} if "trees" in parameters else {}
    recipe = Recipe(model, parameters, len(rows.training), seed=3)
    pipeline = recipe.fit(rows.training)
    return Fitted(
        recipe, rows.names, pipeline, Calibration(0.8, 0.1), TrainingRange.of(rows.training)
    )


@pytest.mark.parametrize(("model", "choices", "count"), VARIANTS)
@pytest.mark.parametrize(
    ("classes", "columns"), [(2, [0, 1, 2, 3]), (3, [4, 0, 1, 2]), (2, [4])], ids=str
)
def test_a_stored_model_scores_unseen_rows_as_the_fit_does(
    tmp_path, model, choices, count, classes, columns
):
    rows = synthetic_rows(count, classes, columns, seed=0)
    fitted = fit(model, choices, rows)
    save_model(fitted, rows.training, tmp_path / "model.npz")
    stored = read_model(tmp_path / "model.npz")
    unseen = synthetic_rows(500, 2, columns, 1).values
    np.testing.assert_allclose(stored.scores(unseen), fitted.scores(unseen), rtol=0, atol=1e-7)
    kinds = [likeliest_kinds(each.scorer, unseen) for each in (stored, fitted)]
    np.testing.assert_array_equal(*kinds)
    np.testing.assert_array_equal(stored.scorer.predict(unseen), fitted.scorer.predict(unseen))
    assert (stored.recipe, stored.training_range) == (fitted.recipe, fitted.training_range)
    assert type(scikit_learn_pipeline(stored, rows)["model"]) is type(fitted.scorer["model"])


@pytest.mark.parametrize("model", ["logistic", "knn"])
def test_stored_fold_models_give_each_fold_its_validation_scores(tmp_path, model):
    rows = synthetic_rows(400, 3, [4, 0, 1, 2], seed=0)
    training = rows.training
    more = synthetic_rows(200, 3, [4, 0, 1, 2], seed=1).training
    trained = train_model(model, MODELS[model].grid, training, 0, more.take(more.labels == 1))
    save_fold_models(trained, tmp_path / "folds.npz")
    stored = read_fold_models(tmp_path / "folds.npz")
    for fold in (1, 2, 3):
        in_fold = training.folds == fold
        scores = stored[fold].scores(training.values[in_fold])
        np.testing.assert_allclose(scores, trained.validation_scores[in_fold], atol=1e-7)
    scores = stored[TEST_FOLD].scores(rows.test.values)
    np.testing.assert_allclose(scores, trained.fitted.scores(rows.test.values), atol=1e-7)


def test_a_newly_added_model_is_stored_with_no_further_work(tmp_path, monkeypatch):
    monkeypatch.setitem(MODELS, "lda", Model(lambda *_: LinearDiscriminantAnalysis(), {}))
    rows = synthetic_rows(400, 2, [0, 1, 2], seed=0)
    fitted = fit("lda", {}, rows)
    save_model(fitted, rows.training, tmp_path / "lda.npz")
    scores = read_model(tmp_path / "lda.npz").scores(rows.test.values)
    np.testing.assert_allclose(scores, fitted.scores(rows.test.values), atol=1e-9)


def test_a_model_that_would_score_otherwise_is_refused(tmp_path):
    rows = synthetic_rows(400, 2, [0, 1, 2], seed=0)
    save_model(fit("logistic", {}, rows), rows.training, tmp_path / "model.npz")
    numbers = read_numbers((tmp_path / "model.npz").read_bytes())
    numbers["model"]["attributes"]["intercept_"] += 1e-4
    assert "does not give its stored scores" in message(lambda: rebuilt_model(numbers))


def test_a_new_fit_that_differs_is_not_passed_off_as_the_pipeline(tmp_path):
    rows = synthetic_rows(400, 2, [0, 1, 2], seed=0)
    save_model(fit("tree", {}, rows), rows.training, tmp_path / "model.npz")
    stored = read_model(tmp_path / "model.npz")
    assert scikit_learn_pipeline(stored, synthetic_rows(400, 2, [0, 1, 2], seed=1)) is stored.scorer


def test_a_score_at_the_threshold_is_a_departure():
    rows = synthetic_rows(400, 2, [0, 1, 2], seed=0)
    fitted = fit("tree", {}, rows)
    new = pd.DataFrame({"a": [0.9], "b": [0.0], "c": [0.0]})
    (score,) = fitted.scores(new.to_numpy())
    verdicts = [Predictor(fitted, t).predict(new)["departure"][0] for t in (score, score + 1e-12)]
    assert verdicts == [1, 0]
