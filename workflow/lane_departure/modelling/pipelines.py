"""One fit of one model: its own scaler, imputer and encoder, then the estimator."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit, logsumexp
from sklearn import config_context
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from lane_departure.core.arrays import Floats, Integers, Labels, Mask, Scores
from lane_departure.core.rows import Rows
from lane_departure.modelling.models import (
    MODELS,
    Estimator,
    FitContext,
    Parameters,
    logistic_regression,
)
from lane_departure.modelling.training_range import TrainingRange

_CHUNK_ROWS = 20_000
_MOST_INDICATORS = 100


@dataclass(frozen=True)
class Recipe:
    """All that is needed to fit a model again on other rows."""

    model: str
    parameters: Parameters
    training_rows: int
    seed: int

    def rows_to_fit(self, rows: Rows) -> Rows:
        model = MODELS[self.model]
        return rows.sample(model.max_rows or len(rows), self.seed, model.weighs_classes)

    def fit(self, rows: Rows) -> Estimator:
        rows = self.rows_to_fit(rows)
        context = FitContext(
            len(rows), len(rows.names), self.training_rows, self.seed, len(np.unique(rows.targets))
        )
        model = MODELS[self.model].build(self.parameters, context)
        steps = [*preparation(rows.is_category).steps, ("model", model)]
        # A feature may be empty in these rows. The settings were checked when they were read.
        with np.errstate(invalid="ignore"), config_context(skip_parameter_validation=True):
            return Pipeline(steps).fit(rows.values, rows.targets)

    def out_of_fold(self, rows: Rows) -> Scores:
        """Each row's raw score from a fit on the other folds."""
        scores = np.empty(len(rows))
        for others, held in rows.by_fold():
            scores[held] = raw_scores(self.fit(others), rows.values[held])
        return scores


def preparation(is_category: Mask) -> Estimator:
    """Numbers become z-scores. Each category that the fit sees becomes a column of 0 and 1."""
    imputer = SimpleImputer(strategy=_median, keep_empty_features=True)
    numbers = Pipeline([("scale", StandardScaler()), ("fill", imputer)])
    if not is_category.any():
        return numbers
    indicators = OneHotEncoder(
        handle_unknown="ignore", sparse_output=False, max_categories=_MOST_INDICATORS
    )
    parts = [("numbers", numbers, ~is_category), ("categories", indicators, is_category)]
    return Pipeline([("encode", ColumnTransformer(parts))])


def number_steps(pipeline: Estimator) -> Estimator:
    """The part of a fitted pipeline that holds `scale` and `fill`."""
    if "encode" in pipeline.named_steps:
        return pipeline["encode"].named_transformers_["numbers"]
    return pipeline


def _median(values: Floats) -> float:
    """The imputer's own goes through masked arrays, which takes ten times as long."""
    return float(np.median(values)) if len(values) else 0.0


def prepared_columns(pipeline: Estimator, rows: Rows) -> tuple[Integers, list[str | None]]:
    """For each column that the estimator sees: its feature's position, and its category if any."""
    positions = np.flatnonzero(~rows.is_category).tolist()
    meanings: list[str | None] = [None] * len(positions)
    if rows.categories:
        encoder = pipeline["encode"].named_transformers_["categories"]
        for name in encoder.get_feature_names_out(np.flatnonzero(rows.is_category).astype(str)):
            position, _, code = name.partition("_")
            spelt = rows.categories[rows.names[int(position)]]
            positions.append(int(position))
            meanings.append("…" if code.startswith("infrequent") else spelt[int(float(code))])
    return np.array(positions), meanings


def _by_class(pipeline: Estimator, values: Floats) -> tuple[Floats, bool]:
    """A column for each class that the fit saw; and whether those are shares, or like log-odds."""
    chunks = [values[start : start + _CHUNK_ROWS] for start in range(0, len(values), _CHUNK_ROWS)]
    if not hasattr(pipeline, "decision_function"):
        return np.concatenate([pipeline.predict_proba(chunk) for chunk in chunks]), True
    margins = np.concatenate([pipeline.decision_function(chunk) for chunk in chunks])
    return margins if margins.ndim > 1 else np.column_stack([0 * margins, margins]), False


def raw_scores(pipeline: Estimator, values: Floats) -> Scores:
    """Uncalibrated scores on a scale like log-odds, of all kinds of departure together."""
    by_class, are_shares = _by_class(pipeline, values)
    if are_shares:  # A pure leaf or neighbourhood gives 0 or 1, whose log-odds would be infinite.
        return np.asarray(logit(0.005 + 0.99 * by_class[:, 1:].sum(axis=1)))
    return log_odds(by_class)


def log_odds(margins: Floats) -> Scores:
    """Of all classes but the first, against the first."""
    together = margins[:, 1] if margins.shape[1] == 2 else logsumexp(margins[:, 1:], axis=1)
    return np.asarray(together - margins[:, 0])


def likeliest_kinds(pipeline: Estimator, values: Floats) -> Integers:
    """For each row, the kind of departure if it is one."""
    if len(kinds := pipeline.classes_[1:]) == 1:
        return np.full(len(values), kinds[0])
    return np.asarray(kinds[_by_class(pipeline, values)[0][:, 1:].argmax(axis=1)])


@dataclass(frozen=True)
class Calibration:
    """Platt's sigmoid from raw scores to probabilities. It never changes their order."""

    slope: float
    intercept: float

    def __call__(self, raw: Scores) -> Scores:
        # The last digits depend on how many rows were multiplied at once.
        return np.asarray(np.round(expit(self.slope * raw + self.intercept), 12))


def calibrate(labels: Labels, raw: Scores) -> Calibration:
    positives = labels.sum()
    negatives = (1 - labels).sum()
    # Platt's softened targets keep the slope finite when the classes separate fully.
    targets = np.where(labels == 1, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    centre = float(raw.mean())
    spread = float(raw.std())
    slope = 0.0
    at_centre = 0.0
    if spread > 1e-12:
        fit = logistic_regression(1e6, tol=1e-8).fit(
            np.tile((raw - centre) / spread, 2)[:, None],
            np.repeat([1, 0], len(raw)),
            sample_weight=np.concatenate([targets, 1 - targets]),
        )
        slope = float(fit.coef_[0, 0]) / spread
        at_centre = float(fit.intercept_[0])
    if slope <= 0:  # Scores without signal: stay near the base rate, but keep the order.
        slope = 1e-3
        at_centre = float(logit(targets.mean()))
    return Calibration(slope, at_centre - slope * centre)


@dataclass(frozen=True)
class Fitted:
    """A tuned model, fitted on all training rows, that gives calibrated probabilities."""

    recipe: Recipe
    features: list[str]
    scorer: Estimator
    """The pipeline that gives the scores. In a stored model, it is rebuilt from numbers."""
    calibration: Calibration
    seen: TrainingRange
    kind_names: tuple[str, ...] = ()
    """If it tells kinds of departure apart: the name of none, and then theirs."""
    fit_again: Callable[[], Estimator] | None = None
    """For a stored model, a way to the pipeline in scikit-learn's own classes."""

    def scores(self, values: Floats) -> Scores:
        return self.calibration(raw_scores(self.scorer, values))

    @cached_property
    def pipeline(self) -> Estimator:
        """The scikit-learn pipeline, for users to look into."""
        return self.fit_again() if self.fit_again else self.scorer


def tuned_or_plain(model: str, recipes: dict[str, Recipe], training: Rows, seed: int) -> Recipe:
    """For analyses that need a tree or a logistic regression even if the run trains none."""
    plain = {"tree": {"depth": 3, "min_leaf": 5}, "logistic": {"C": 1}}
    return recipes.get(model) or Recipe(model, plain[model], len(training), seed)
