"""The fitted logistic regression, in the features' own units, so that it can be checked by hand.

With one kind of departure, the score is 1 / (1 + exp(-t)), where t is the intercept plus each
coefficient times its value. With several, each kind has such a t, and slope * ln(sum of exp(t)) +
shift takes its place.
"""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.contracts import CONTRACTS
from lane_departure.core.rows import Rows
from lane_departure.modelling.models import Estimator
from lane_departure.modelling.pipelines import Fitted, number_steps, prepared_columns


def weights_by_kind(pipeline: Estimator) -> dict[int, tuple[Floats, float]]:
    """The weights and the intercept of each kind's log-odds against no departure."""
    model = pipeline["model"]
    weights = model.coef_
    intercepts = model.intercept_
    if len(model.classes_) > 2:
        weights = weights[1:] - weights[0]
        intercepts = intercepts[1:] - intercepts[0]
    return dict(zip(model.classes_[1:], zip(weights, intercepts, strict=True), strict=True))


def equation_table(fitted: Fitted | None, training: Rows) -> pd.DataFrame:
    """The example has each number's median, and each commonest category."""
    if fitted is None:
        return pd.DataFrame(columns=CONTRACTS["equation"].names())
    pipeline = fitted.scorer
    calibration = fitted.calibration
    sources, categories = prepared_columns(pipeline, training)
    means = np.zeros(len(sources))
    scales = np.ones(len(sources))
    row = np.full(len(training.names), np.nan)  # The pipeline fills in the medians.
    for place in np.flatnonzero(training.is_category):
        row[place] = np.bincount(training.values[:, place].astype(int)).argmax()
    if count := int((~training.is_category).sum()):
        scaler = number_steps(pipeline)["scale"]
        means[:count] = np.nan_to_num(scaler.mean_)
        scales[:count] = np.nan_to_num(scaler.scale_, nan=1)
    example = pipeline[:-1].transform(row[None])[0] * scales + means
    by_kind = weights_by_kind(pipeline)
    # With one kind, the calibration is a straight line in t, and becomes part of it.
    slope, shift = (calibration.slope, calibration.intercept) if len(by_kind) == 1 else (1.0, 0.0)
    terms: list[tuple[object, ...]] = []
    for kind, (weights, intercept) in by_kind.items():
        name = fitted.kind_names[kind] if fitted.kind_names else ""
        own = weights / scales
        terms.append(("intercept", name, "", "", slope * (intercept - own @ means) + shift, 1.0))
        terms += [
            ("feature", name, training.names[source], category or "", slope * weight, value)
            for source, category, weight, value in zip(
                sources, categories, own, example, strict=True
            )
        ]
    if len(by_kind) > 1:
        terms.append(("slope", "", "", "", calibration.slope, np.nan))
        terms.append(("shift", "", "", "", calibration.intercept, np.nan))
    terms.append(("score", "", "", "", np.nan, fitted.scores(row[None])[0]))
    return pd.DataFrame(terms, columns=CONTRACTS["equation"].names())
