"""The fitted logistic regression, in the features' own units, so that it can be checked by hand.

With one kind of departure, the score is 1 / (1 + exp(-t)), where t is the intercept plus each
coefficient times its value. With several, each kind has such a t, and slope * ln(sum of exp(t)) +
shift takes its place.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.contracts import CONTRACTS
from lane_departure.core.rows import Rows
from lane_departure.modelling.models import Estimator
from lane_departure.modelling.pipelines import Fitted, number_steps, prepared_columns


class LogOdds(NamedTuple):
    """The log-odds of one kind of departure against none, as a linear function."""

    weights: Floats
    """The weight of each column that the estimator sees: a z-score, or a category's indicator."""
    intercept: float


class _Term(NamedTuple):
    """One row of the table `equation`."""

    term: str
    kind: str = ""
    feature: str = ""
    category: str = ""
    coefficient: float = np.nan
    example: float = np.nan


def log_odds_by_kind(pipeline: Estimator) -> dict[int, LogOdds]:
    """Return the log-odds of each kind of departure in a fitted logistic `pipeline`.

    If the label does not tell kinds apart, there is only kind 1.
    """
    model = pipeline["model"]
    weights = model.coef_
    intercepts = model.intercept_
    if len(model.classes_) > 2:
        # With more than two classes, no departure has a row too. It is the first.
        weights = weights[1:] - weights[0]
        intercepts = intercepts[1:] - intercepts[0]
    kinds = model.classes_[1:]
    return {kind: LogOdds(weights[i], intercepts[i]) for i, kind in enumerate(kinds)}


def equation_table(fitted: Fitted | None, training: Rows) -> pd.DataFrame:
    """Return a row for each term of the equation, and a last one with the score of an example.

    The example has each number's median, and each commonest category.

    Args:
        fitted: The logistic model. If the run trained none, it is None and the table is empty.
        training: The rows that it was fitted on.
    """
    columns = CONTRACTS["equation"].names()
    if fitted is None:
        return pd.DataFrame(columns=columns)
    pipeline = fitted.scorer
    calibration = fitted.calibration
    prepared = prepared_columns(pipeline, training)
    means, scales = _means_and_scales(pipeline, training, len(prepared.features))
    example_row = _example_row(training)
    prepared_example = pipeline[:-1].transform(example_row)[0]
    example_in_own_units = prepared_example * scales + means

    by_kind = log_odds_by_kind(pipeline)
    # With one kind, the calibration is a straight line in t, and becomes part of it.
    slope = calibration.slope if len(by_kind) == 1 else 1.0
    shift = calibration.intercept if len(by_kind) == 1 else 0.0
    terms = []
    for kind, log_odds in by_kind.items():
        kind_name = fitted.kind_names[kind] if fitted.kind_names else ""
        # weight * (value - mean) / scale is (weight / scale) * value, less a constant.
        weights = log_odds.weights / scales
        intercept = slope * (log_odds.intercept - float(weights @ means)) + shift
        terms.append(_Term("intercept", kind_name, coefficient=intercept, example=1.0))
        for i, feature in enumerate(prepared.features):
            term = _Term(
                "feature",
                kind_name,
                feature=training.names[feature],
                category=prepared.categories[i] or "",
                coefficient=slope * weights[i],
                example=example_in_own_units[i],
            )
            terms.append(term)
    if len(by_kind) > 1:
        terms.append(_Term("slope", coefficient=calibration.slope))
        terms.append(_Term("shift", coefficient=calibration.intercept))
    terms.append(_Term("score", example=fitted.scores(example_row)[0]))
    return pd.DataFrame(terms, columns=columns)


def _means_and_scales(
    pipeline: Estimator, training: Rows, column_count: int
) -> tuple[Floats, Floats]:
    """Return how each of the estimator's columns was z-scored. An indicator has 0 and 1."""
    means = np.zeros(column_count)
    scales = np.ones(column_count)
    number_count = int((~training.is_category).sum())
    if number_count:
        scaler = number_steps(pipeline)["scale"]
        # The numbers come before the indicators. One that was wholly empty has NaN for both.
        means[:number_count] = np.nan_to_num(scaler.mean_)
        scales[:number_count] = np.nan_to_num(scaler.scale_, nan=1)
    return means, scales


def _example_row(training: Rows) -> Floats:
    """Return a table of one row, with the commonest categories and with NaN for every number.

    The pipeline fills in the medians.
    """
    example = np.full((1, len(training.names)), np.nan)
    for feature in np.flatnonzero(training.is_category):
        codes = training.values[:, feature].astype(int)
        example[0, feature] = np.bincount(codes).argmax()
    return example
