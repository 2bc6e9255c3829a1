"""Tunes, calibrates and fits a model, and measures it only on rows that it has not learnt from.

A row is one moment of driving: its features, and whether a departure followed. A fitted model gives
each row a *raw score*, which is higher where a departure is likelier. Three steps make a model:

- *Tuning* picks its *parameters*: the choices that are made before fitting, such as a tree's depth.
  The best have the highest *average precision*, a measure of how well departures rank first.
- *Calibration* finds the S-shaped curve, or sigmoid, that turns raw scores into probabilities.
- *Fitting* learns from the rows.

The first two need scores of rows that a fit has not seen. So `splits.py` has divided the training
rows into *folds*, and each fold is scored by a fit on the others.

The final model takes all three steps on all folds. To learn how good it is without the test rows,
each fold also gets *validation scores*, from a model that took all three steps without that fold.
With the folds 1, 2 and 3, those of fold 1 come about like this:

1. Fit on fold 2 and score fold 3; fit on fold 3 and score fold 2. Do so for all parameters.
2. Pick the best parameters, and calibrate, by those scores.
3. Fit on folds 2 and 3 with those parameters, and score fold 1.

So there are fits that leave out one fold, and fits that leave out two. The fit without folds 1 and
2 is needed in step 1 for fold 1, and again for fold 2. `_CrossValidation` makes it only once. With
5 folds and 4 sets of parameters, that is 4 × (10 pairs + 5 single folds) fits, and the final one.

On a large table, a sample of the rows saves time. Tuning both fits and scores the sample alone.
Calibration scores the sample too, but with fits on all rows.
"""

from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Integers, Labels, Scores, Tables
from lane_departure.core.metrics import auc, average_precision
from lane_departure.core.progress import progress
from lane_departure.core.rows import TEST_FOLD, Rows
from lane_departure.modelling.models import MODELS, Estimator, Grid, Parameters
from lane_departure.modelling.pipelines import (
    Calibration,
    Fitted,
    Recipe,
    calibrate,
    likeliest_kinds,
    raw_scores,
)
from lane_departure.modelling.training_range import TrainingRange

# The size of the sample.
TUNING_ROWS = 20_000
# For a slow model, the sample ends once it holds this many rows of the rarer class.
TUNING_RARE_ROWS = 1_200
# With a sample, the best parameters must be fitted again on all rows. So a sample is taken only
# if all rows are more than 1.5 times its size.
_SAMPLE_PAYS_ABOVE = 1.5
# Average precisions that agree to so many decimals are a tie: the rest is rounding.
_TIE_DECIMALS = 12


@dataclass(frozen=True)
class Trained:
    """A final model, and what was learnt about it on the way."""

    fold_models: dict[int, Fitted]
    """The model that gave each fold its validation scores, and under `TEST_FOLD` the final one."""
    learnt_from: Rows
    """The rows that the final model's recipe was given. A fold's model got those of other folds."""
    validation_scores: Scores
    """For each training row, its probability of a departure by a model that never saw its fold."""
    validation_kinds: Integers
    """For each training row, the likeliest kind of departure, where labels say left or right."""
    tuning: pd.DataFrame
    """A row for each set of parameters that was tried."""

    @property
    def fitted(self) -> Fitted:
        """Return the final model."""
        return self.fold_models[TEST_FOLD]


class _ScoredFold(NamedTuple):
    labels: Labels
    raw_scores: Scores


class _CrossValidation:
    """The fits of one recipe, a model with one set of parameters, that leave out some folds.

    Each fit learns from `learning_rows` outside those folds, and scores `scored_rows` inside them.
    It is made when it is first needed, and only once.
    """

    def __init__(self, recipe: Recipe, learning_rows: Rows, scored_rows: Rows) -> None:
        self.recipe = recipe
        self._learning_rows = learning_rows
        self._scored_rows = scored_rows
        self._scores_by_folds: dict[frozenset[int], Scores] = {}
        # A fit that leaves out one fold is kept, to score further rows. Of a fit that leaves out
        # two, the scores are enough.
        self._fit_by_fold: dict[int, Estimator] = {}

    def fit_without(self, fold: int) -> Estimator:
        """Return the fit on all folds but this one."""
        if fold not in self._fit_by_fold:
            self._fit_by_fold[fold] = self._new_fit([fold])
        return self._fit_by_fold[fold]

    def held_out_scores(self, folds: list[int]) -> Scores:
        """Return raw scores by the fit without these folds. Rows of other folds get NaN."""
        key = frozenset(folds)
        if key not in self._scores_by_folds:
            fit = self.fit_without(folds[0]) if len(folds) == 1 else self._new_fit(folds)
            is_held_out = np.isin(self._scored_rows.folds, folds)
            scores = np.full(len(self._scored_rows), np.nan)
            scores[is_held_out] = raw_scores(fit, self._scored_rows.values[is_held_out])
            self._scores_by_folds[key] = scores
        return self._scores_by_folds[key]

    def average_precision(self, ignored_fold: int | None) -> float:
        """Return the mean of the folds' average precisions. The ignored fold plays no part."""
        folds = self._scored_folds(ignored_fold)
        return float(np.mean([average_precision(fold.labels, fold.raw_scores) for fold in folds]))

    def calibration(self, ignored_fold: int | None) -> Calibration:
        """Return the sigmoid that suits the folds' scores. The ignored fold plays no part."""
        folds = self._scored_folds(ignored_fold)
        labels = np.concatenate([fold.labels for fold in folds])
        scores = np.concatenate([fold.raw_scores for fold in folds])
        return calibrate(labels, scores)

    def _scored_folds(self, ignored_fold: int | None) -> list[_ScoredFold]:
        """Return each fold but the ignored one, scored by a fit that saw neither of the two."""
        rows = self._scored_rows
        scored = []
        for fold in rows.fold_numbers:
            if fold == ignored_fold:
                continue
            left_out = [fold] if ignored_fold is None else [fold, ignored_fold]
            scores = self.held_out_scores(left_out)
            in_fold = rows.folds == fold
            scored.append(_ScoredFold(rows.labels[in_fold], scores[in_fold]))
        return scored

    def _new_fit(self, left_out: list[int]) -> Estimator:
        return self.recipe.fit(self._learning_rows.outside(left_out))


def train_model(
    model: str, grid: Grid, training: Rows, seed: int, further: Rows | None = None
) -> Trained:
    """Return the final model, and a validation score for each training row.

    Args:
        model: Its name in `MODELS`, such as `svm`.
        grid: The values to try for each parameter, such as `{"C": [0.1, 1, 10]}`.
        training: The training rows, each with its fold.
        seed: It fixes the samples and whatever is random in a fit.
        further: Further departures, each with its training fold. A model that thins learns from
            them in every fit that does not leave their fold out. They are never scored.
    """
    sample = training.sample(tuning_size(model, training), seed)
    recipes = [
        Recipe(model, parameters, len(training), seed) for parameters in _parameter_sets(grid)
    ]
    learnt_from = _with_further(model, training, further)
    tuned_on = _with_further(model, sample, further)
    candidates = [_CrossValidation(recipe, tuned_on, sample) for recipe in recipes]
    if len(candidates) > 1:
        _fit_without_each_pair(candidates, training.fold_numbers)

    # A sample is enough to pick the parameters. But the scale of raw scores depends on how many
    # rows were fitted, so calibration and validation need fits on all rows. `on_all_rows` has the
    # same recipes in the same order, so a position found among `candidates` holds there too.
    if len(sample) == len(training):
        on_all_rows = candidates
    else:
        on_all_rows = [_CrossValidation(recipe, learnt_from, sample) for recipe in recipes]

    training_range = TrainingRange.of(training)

    def model_without(fold: int) -> Fitted:
        """Return the model that was tuned, calibrated and fitted without this fold."""
        ignored_fold = None if fold == TEST_FOLD else fold
        winner = on_all_rows[_position_of_best(candidates, ignored_fold)]
        return Fitted(
            recipe=winner.recipe,
            features=training.names,
            scorer=winner.fit_without(fold),
            calibration=winner.calibration(ignored_fold),
            training_range=training_range,
            kind_names=training.kind_names,
        )

    fold_models = {}
    validation_scores = np.empty(len(training))
    validation_kinds = np.empty(len(training), dtype=np.int64)
    for fold in progress(training.fold_numbers):
        fitted = fold_models[fold] = model_without(fold)
        in_fold = training.folds == fold
        validation_scores[in_fold] = fitted.scores(training.values[in_fold])
        validation_kinds[in_fold] = likeliest_kinds(fitted.scorer, training.values[in_fold])
    fold_models[TEST_FOLD] = model_without(TEST_FOLD)

    best = _position_of_best(candidates, ignored_fold=None)
    tuning = _tuning_table(candidates, best, len(sample))
    return Trained(fold_models, learnt_from, validation_scores, validation_kinds, tuning)


def _with_further(model: str, rows: Rows, further: Rows | None) -> Rows:
    """Return the `rows`, and after them the `further` departures if the `model` thins."""
    if further is None or not MODELS[model].thins:
        return rows
    return rows.followed_by(further)


def tuning_size(model: str, training: Rows) -> int:
    """Return how many of the training rows are used to tune and calibrate the `model`."""
    size = TUNING_ROWS
    if MODELS[model].slow:
        rare_rows = int(np.bincount(training.labels).min())
        # If one row in ten is a departure, a sample of 12,000 rows holds 1,200 of them.
        size = min(size, TUNING_RARE_ROWS * len(training) // rare_rows)
    return size if size < len(training) / _SAMPLE_PAYS_ABOVE else len(training)


def _parameter_sets(grid: Grid) -> list[Parameters]:
    """Return each different set of parameters that the grid allows, in the grid's order."""
    found: list[Parameters] = []
    for values in product(*grid.values()):
        parameters = {
            name: value if isinstance(value, str) else float(value)
            for name, value in zip(grid, values, strict=True)
        }
        if parameters.get("kernel") == "linear":
            del parameters["gamma"]  # A linear kernel does not use it.
        if parameters not in found:
            found.append(parameters)
    return found


def _fit_without_each_pair(candidates: list[_CrossValidation], folds: list[int]) -> None:
    """Make the fits that take most of the time in one loop, so that its progress can be shown."""
    for candidate, pair in progress(product(candidates, combinations(folds, 2))):
        candidate.held_out_scores(list(pair))


def _position_of_best(candidates: list[_CrossValidation], ignored_fold: int | None) -> int:
    """Return which candidate has the best average precision. Ties go to the first."""
    if len(candidates) == 1:
        return 0
    precisions = [candidate.average_precision(ignored_fold) for candidate in candidates]
    return int(np.argmax([round(precision, _TIE_DECIMALS) for precision in precisions]))


def _tuning_table(candidates: list[_CrossValidation], best: int, sample_rows: int) -> pd.DataFrame:
    """Return a row for each candidate, with its average precision on all folds."""
    records = [
        {
            "model": candidate.recipe.model,
            "parameters": _parameters_as_text(candidate.recipe),
            "average_precision": candidate.average_precision(ignored_fold=None),
            "chosen": position == best,
            "rows": sample_rows,
        }
        for position, candidate in enumerate(candidates)
    ]
    return pd.DataFrame(records)


def _parameters_as_text(recipe: Recipe) -> str:
    """Return a text such as `C = 10, kernel = rbf`."""
    parts = []
    for name, value in recipe.parameters.items():
        shown = value if isinstance(value, str) else f"{value:g}"
        parts.append(f"{name} = {shown}")
    return ", ".join(parts)


def train_and_score(
    model: str, grid: Grid, rows: Rows, seed: int, further: Rows | None = None
) -> tuple[Trained, Tables]:
    """Return what `train_model` does, and the tables `scores`, `tuning` and `summary`.

    `rows` has both training and test rows. The test rows are scored at the end, and appear only in
    `scores`. `model`, `grid`, `seed` and `further` are as for `train_model`.
    """
    training = rows.training
    trained = train_model(model, grid, training, seed, further)
    tables = {
        "scores": _scores_table(trained, training, rows.test),
        "tuning": trained.tuning,
        "summary": _summary_table(trained, training),
    }
    return trained, tables


def _scores_table(trained: Trained, training: Rows, test: Rows) -> pd.DataFrame:
    """Return the validation score of each training row, and then the score of each test row."""
    final = trained.fitted
    test_scores = final.scores(test.values)
    test_kinds = likeliest_kinds(final.scorer, test.values)
    return pd.DataFrame(
        {
            "row": np.concatenate([training.numbers, test.numbers]),
            "part": np.repeat(["validation", "test"], [len(training), len(test)]),
            "model": final.recipe.model,
            "label": np.concatenate([training.labels, test.labels]),
            "score": np.concatenate([trained.validation_scores, test_scores]),
            "kind": np.concatenate([trained.validation_kinds, test_kinds]),
        }
    )


def _summary_table(trained: Trained, training: Rows) -> pd.DataFrame:
    """Return one row on how the model was made, and how it does on rows it has and has not seen."""
    recipe = trained.fitted.recipe
    model = MODELS[recipe.model]
    fitted_rows = recipe.rows_to_fit(trained.learnt_from)
    sample_size = tuning_size(recipe.model, training)

    # The `train_` scores are there to show overfitting, so they alone use rows that the fit saw.
    # On a large table, some models fit only a sample: `fitted_rows`. If a model weighs its classes,
    # that sample favours departures, which would inflate precision. All training rows then serve.
    has_further = len(trained.learnt_from) > len(training)
    train_rows = training if model.weighs_classes or has_further else fitted_rows
    train_sample = train_rows.sample(sample_size, recipe.seed)
    train_scores = trained.fitted.scores(train_sample.values)

    # Above some number of rows, a model may be replaced by a faster approximation.
    limit = model.approximate_above
    is_approximate = limit is not None and len(training) > limit
    validation_scores = trained.validation_scores
    summary = {
        "model": recipe.model,
        "parameters": _parameters_as_text(recipe),
        "fitted_rows": len(fitted_rows),
        "tuning_rows": int(trained.tuning["rows"].iloc[0]),
        "approximate_above": limit if is_approximate else 0,
        "train_auc": auc(train_sample.labels, train_scores),
        "train_average_precision": average_precision(train_sample.labels, train_scores),
        "validation_auc": auc(training.labels, validation_scores),
        "validation_average_precision": average_precision(training.labels, validation_scores),
    }
    return pd.DataFrame([summary])
