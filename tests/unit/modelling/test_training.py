"""Splitting, tuning and calibration. The truth is scikit-learn's own."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from lane_departure.core.metrics import auc, average_precision
from lane_departure.core.rows import TEST_FOLD, Rows
from lane_departure.core.schema import TableSettings
from lane_departure.core.stand_in import stand_in
from lane_departure.inputs.table import load_table
from lane_departure.modelling.models import EXACT_SVM_ROWS, MODELS
from lane_departure.modelling.pipelines import Recipe, calibrate, raw_scores
from lane_departure.modelling.prediction import Predictor
from lane_departure.modelling.splits import assign_folds, split_table
from lane_departure.modelling.training import train_and_score, train_model
from support.tables import make_rows


def test_the_split_is_70_30_and_stratified():
    labels = stand_in()["label"].to_numpy()
    for seed in range(20):
        folds = assign_folds(labels, None, 5, seed)
        assert (folds == TEST_FOLD).sum() == 60
        assert abs(labels[folds == TEST_FOLD].sum() - 0.3 * labels.sum()) < 1
        assert np.ptp(np.bincount(folds, labels)[1:]) <= 1
    assert list(assign_folds(labels, None, 5, 0)) != list(assign_folds(labels, None, 5, 1))


@settings(max_examples=40)
@given(seed=st.integers(0, 9999), count=st.integers(6, 40), with_positives=st.integers(6, 40))
def test_no_vehicle_is_on_both_sides_of_a_fold_and_every_fold_has_both_classes(
    seed, count, with_positives
):
    rng = np.random.default_rng(seed)
    groups = np.repeat(np.arange(count), rng.integers(2, 200, count))
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    labels = ((rng.random(len(groups)) < 0.1) & (groups < with_positives)).astype(int)
    labels[starts[:with_positives]] = 1
    labels[starts + 1] = 0
    folds = assign_folds(labels, groups, 5, seed)
    assert pd.Series(folds).groupby(groups).nunique().max() == 1
    assert list(pd.Series(labels).groupby(folds).nunique()) == [2] * 6


@pytest.mark.parametrize("model", MODELS)
def test_a_folds_own_labels_play_no_part_in_its_validation_scores(model):
    training = make_rows().training
    held = training.folds == 2
    flipped = replace(training, labels=np.where(held, 1 - training.labels, training.labels))
    grid = MODELS[model].grid | ({"trees": [10]} if model == "boosting" else {})
    before, after = (
        train_model(model, grid, rows, 0).validation_scores for rows in (training, flipped)
    )
    np.testing.assert_array_equal(before[held], after[held])
    assert not np.allclose(before[~held], after[~held])


def test_further_departures_teach_every_fit_but_that_of_their_own_fold():
    training = make_rows().training
    more = make_rows(stand_in(seed=5)).training
    further = more.take((more.labels == 1) & (more.folds == 2))
    plain = train_model("knn", MODELS["knn"].grid, training, 0)
    taught = train_model("knn", MODELS["knn"].grid, training, 0, further)
    held = training.folds == 2
    np.testing.assert_array_equal(taught.validation_scores[held], plain.validation_scores[held])
    assert not np.allclose(taught.validation_scores[~held], plain.validation_scores[~held])
    assert len(taught.learnt_from) == len(training) + len(further)
    assert len(train_model("tree", MODELS["tree"].grid, training, 0, further).learnt_from) == 140


def test_tuning_agrees_with_scikit_learns_grid_search():
    training = make_rows().training
    trained = train_model("knn", {"k": [45, 15, 5]}, training, 0)
    search = GridSearchCV(
        trained.fitted.pipeline,
        {"model__n_neighbors": [45, 15, 5]},
        scoring="average_precision",
        cv=PredefinedSplit(training.folds),
    ).fit(training.values, training.labels)
    np.testing.assert_allclose(
        trained.tuning["average_precision"], search.cv_results_["mean_test_score"]
    )
    assert trained.fitted.recipe.parameters["k"] == search.best_params_["model__n_neighbors"]


def test_calibration_agrees_with_scikit_learns():
    rows = make_rows(stand_in(600))
    svm = Recipe("svm", {"C": 1, "gamma": 1}, 420, 0).fit(rows.training)
    raw = raw_scores(svm, rows.test.values)
    reference = CalibratedClassifierCV(FrozenEstimator(svm)).fit(rows.test.values, rows.test.labels)
    expected = reference.predict_proba(rows.test.values)[:, 1]
    np.testing.assert_allclose(calibrate(rows.test.labels, raw)(raw), expected, atol=1e-4)


@pytest.mark.parametrize("model", ["logistic", "svm", "tree", "knn"])
def test_scores_are_probabilities_even_when_departures_are_rare(model):
    table = stand_in(9000)
    table = table[(table.label == 0) | (table.index % 10 == 0)]
    one_point = {key: values[:1] for key, values in MODELS[model].grid.items()}
    _, tables = train_and_score(model, one_point, make_rows(table), 0)
    test = tables["scores"].query("part == 'test'")
    assert test["score"].mean() == pytest.approx(test["label"].mean(), abs=0.015)
    assert tables["summary"]["approximate_above"][0] == (EXACT_SVM_ROWS if model == "svm" else 0)


def test_the_approximate_svm_ranks_like_the_exact_one():
    rows = make_rows(stand_in(5000))
    exact, approximate = (
        raw_scores(
            Recipe("svm", {"C": 1, "gamma": 1}, size, 0).fit(rows.training), rows.test.values
        )
        for size in (EXACT_SVM_ROWS, EXACT_SVM_ROWS + 1)
    )
    assert not np.allclose(exact, approximate)
    assert auc(rows.test.labels, approximate) == pytest.approx(
        auc(rows.test.labels, exact), abs=0.005
    )


@pytest.mark.parametrize("model", MODELS)
def test_one_row_alone_gets_the_same_score_as_in_a_batch(model):
    one_point = {key: values[:1] for key, values in MODELS[model].grid.items()}
    predictor = Predictor(train_model(model, one_point, make_rows().training, 0).fitted, 0.5)
    new = stand_in(12, seed=5).iloc[:, ::-1]
    new.loc[3, "f2"] = np.nan
    alone = pd.concat(predictor.predict(new.loc[[row]]) for row in new.index)
    pd.testing.assert_frame_equal(alone, predictor.predict(new), check_exact=True)


def test_a_missing_cell_is_filled_with_the_training_median():
    rows = make_rows()
    fitted = train_model("logistic", {"C": [1]}, rows.training, 0).fitted
    gap = rows.test.values.copy()
    filled = rows.test.values.copy()
    gap[:, 1] = np.nan
    filled[:, 1] = np.median(rows.training.values[:, 1])
    np.testing.assert_allclose(fitted.scores(gap), fitted.scores(filled), atol=1e-9)


def real_rows(path, **chosen):
    table = load_table(path, TableSettings(**chosen))["rows"]
    return Rows.from_tables(table, split_table(table, 5, 0))


def test_logistic_regression_on_100_car_scores_as_the_reference_does(shared):
    rows = real_rows(shared / "data/hundredcar_frames.csv.gz", group="vehicle")
    assert pd.Series(rows.folds).groupby(rows.groups).nunique().max() == 1
    _, tables = train_and_score("logistic", MODELS["logistic"].grid, rows, 0)
    test = tables["scores"].query("part == 'test'")
    assert 0.907 <= auc(test["label"].to_numpy(), test["score"].to_numpy()) <= 0.946


@pytest.mark.parametrize("dropped", [[], ["vehicle"]])
def test_forgetting_group_on_100_car_does_not_flatter_knn(shared, tmp_path, dropped):
    path = tmp_path / "frames.csv"
    pd.read_csv(shared / "data/hundredcar_frames.csv.gz").drop(columns=dropped).to_csv(
        path, index=False
    )
    training = real_rows(path).training
    scores = Recipe("knn", {"k": 15}, len(training), 0).out_of_fold(training)
    assert "vehicle" not in training.names
    assert average_precision(training.labels, scores) == pytest.approx(0.29, abs=0.06)
    assert average_precision_score(training.labels, scores) < 0.4  # By random rows it is 0.60.
