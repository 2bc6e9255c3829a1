"""Tunes, calibrates and fits a model so that no row is scored by anything that saw it.

A fold's validation scores come from a model that was tuned, calibrated and fitted on the other
folds. Tuning within those needs fits that leave two folds out, and each such fit serves both.
"""

from dataclasses import dataclass
from itertools import combinations, product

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

TUNING_ROWS = 20_000
# For a slow model, the sample ends once it holds this many rows of the rarer class.
TUNING_RARE_ROWS = 1_200


@dataclass(frozen=True)
class Trained:
    fitted: Fitted
    validation_scores: Scores
    tuning: pd.DataFrame
    other_scores: Scores
    validation_kinds: Integers


class _FoldFits:
    """Raw scores of held-out folds, with each fit made only once."""

    def __init__(self, recipe: Recipe, fitted_on: Rows, scored: Rows) -> None:
        self.recipe = recipe
        self._fitted_on = fitted_on
        self._scored = scored
        self._scores: dict[frozenset[int], Scores] = {}
        self._single: dict[int, Estimator] = {}

    def without(self, fold: int) -> Estimator:
        if fold not in self._single:
            self._single[fold] = self._fit({fold})
        return self._single[fold]

    def _fit(self, folds: set[int]) -> Estimator:
        return self.recipe.fit(self._fitted_on.take(~np.isin(self._fitted_on.folds, list(folds))))

    def held_out(self, *folds: int) -> Scores:
        key = frozenset(folds)
        if key not in self._scores:
            held = np.isin(self._scored.folds, folds)
            pipeline = self.without(folds[0]) if len(key) == 1 else self._fit(set(key))
            self._scores[key] = np.full(len(held), np.nan)
            self._scores[key][held] = raw_scores(pipeline, self._scored.values[held])
        return self._scores[key]

    def _by_fold(self, unseen: tuple[int, ...]) -> list[tuple[Labels, Scores]]:
        rows = self._scored
        return [
            (rows.labels[rows.folds == fold], self.held_out(fold, *unseen)[rows.folds == fold])
            for fold in rows.fold_numbers
            if fold not in unseen
        ]

    def average_precision(self, *unseen: int) -> float:
        """Mean average precision over the folds, with the `unseen` ones playing no part."""
        return float(np.mean([average_precision(*pair) for pair in self._by_fold(unseen)]))

    def calibration(self, *unseen: int) -> Calibration:
        labels, raw = zip(*self._by_fold(unseen), strict=True)
        return calibrate(np.concatenate(labels), np.concatenate(raw))


def tuning_size(model: str, training: Rows) -> int:
    rare_rows = int(np.bincount(training.labels).min())
    enough = TUNING_RARE_ROWS * len(training) // rare_rows
    size = min(TUNING_ROWS, enough) if MODELS[model].slow else TUNING_ROWS
    # A sample means further fits on all rows, so it pays only when it is much smaller.
    return size if size < len(training) / 1.5 else len(training)


def train_model(
    model: str, grid: Grid, training: Rows, seed: int, others: Rows | None = None
) -> Trained:
    """`others` are scored like the rows of their folds, and never learnt from."""
    others = others or training.take(np.arange(0))
    folds = training.fold_numbers
    sample = training.sample(tuning_size(model, training), seed)
    recipes = [Recipe(model, values, len(training), seed) for values in _combinations(grid)]
    trials = [_FoldFits(recipe, sample, sample) for recipe in recipes]
    if len(trials) > 1:
        for trial, pair in progress(product(trials, combinations(folds, 2))):
            trial.held_out(*pair)
    # A sample may choose the parameters, but the scale of the scores depends on the rows fitted.
    finals = (
        trials
        if len(sample) == len(training)
        else [_FoldFits(recipe, training, sample) for recipe in recipes]
    )

    def best(*unseen: int) -> _FoldFits:
        if len(trials) == 1:
            return finals[0]
        precisions = [round(trial.average_precision(*unseen), 12) for trial in trials]
        return finals[int(np.argmax(precisions))]

    validation = np.empty(len(training))
    other_scores = np.empty(len(others))
    kinds = np.empty(len(training), dtype=np.int64)
    for fold in progress(folds):
        chosen = best(fold)
        in_fold = training.folds == fold
        kinds[in_fold] = likeliest_kinds(chosen.without(fold), training.values[in_fold])
        calibration = chosen.calibration(fold)
        for rows, scores in ((training, validation), (others, other_scores)):
            if (held := rows.folds == fold).any():
                scores[held] = calibration(raw_scores(chosen.without(fold), rows.values[held]))

    chosen = best()
    pipeline = chosen.recipe.fit(training)
    seen = TrainingRange.of(training)
    fitted = Fitted(
        chosen.recipe, training.names, pipeline, chosen.calibration(), seen, training.kind_names
    )
    tuning = pd.DataFrame(
        {
            "model": model,
            "parameters": [_describe(recipe) for recipe in recipes],
            "average_precision": [trial.average_precision() for trial in trials],
            "chosen": [final is chosen for final in finals],
            "rows": len(sample),
        }
    )
    if (tested := others.folds == TEST_FOLD).any():
        other_scores[tested] = fitted.scores(others.values[tested])
    return Trained(fitted, validation, tuning, other_scores, kinds)


def _combinations(grid: Grid) -> list[Parameters]:
    found: list[Parameters] = []
    for values in product(*grid.values()):
        named = {
            k: v if isinstance(v, str) else float(v) for k, v in zip(grid, values, strict=True)
        }
        if named.get("kernel") == "linear":
            del named["gamma"]  # It has no say.
        found += [named] * (named not in found)
    return found


def _describe(recipe: Recipe) -> str:
    shown = {k: v if isinstance(v, str) else f"{v:g}" for k, v in recipe.parameters.items()}
    return ", ".join(f"{name} = {value}" for name, value in shown.items())


def train_and_score(
    model: str, grid: Grid, rows: Rows, seed: int, others: Rows | None = None
) -> tuple[Fitted, Tables]:
    """The fitted model; its scores, its tuning, and a summary that knows nothing of test rows."""
    training = rows.training
    test = rows.test
    trained = train_model(model, grid, training, seed, others)
    fitted = trained.fitted
    entry = MODELS[model]
    scores = pd.DataFrame(
        {
            "row": np.concatenate([training.numbers, test.numbers]),
            "part": np.repeat(["validation", "test"], [len(training), len(test)]),
            "model": model,
            "label": np.concatenate([training.labels, test.labels]),
            "score": np.concatenate([trained.validation_scores, fitted.scores(test.values)]),
            "kind": np.append(
                trained.validation_kinds, likeliest_kinds(fitted.scorer, test.values)
            ),
        }
    )
    fitted_on = fitted.recipe.rows_to_fit(training)
    # Rows that the fit saw, unless its sample has shifted the classes and with them precision.
    seen = (training if entry.weighs_classes else fitted_on).sample(
        tuning_size(model, training), seed
    )
    on_seen = fitted.scores(seen.values)
    summary = {
        "model": model,
        "parameters": _describe(fitted.recipe),
        "fitted_rows": len(fitted_on),
        "tuning_rows": int(trained.tuning["rows"].iloc[0]),
        "approximate_above": entry.approximate_above
        if len(training) > (entry.approximate_above or len(training))
        else 0,
        "train_auc": auc(seen.labels, on_seen),
        "train_average_precision": average_precision(seen.labels, on_seen),
        "validation_auc": auc(training.labels, trained.validation_scores),
        "validation_average_precision": average_precision(
            training.labels, trained.validation_scores
        ),
    }
    return fitted, {
        "other_scores": pd.DataFrame(
            {"frame": others.numbers if others else [], "score": trained.other_scores}
        ),
        "scores": scores,
        "tuning": trained.tuning,
        "summary": pd.DataFrame([summary]),
    }
