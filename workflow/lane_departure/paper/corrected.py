"""Measures the paper's quantities by the sound method, with a 95% interval where one applies."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from lane_departure.analysis.description import standardised, zscore_table
from lane_departure.analysis.evaluation import by_model
from lane_departure.analysis.information import information_table
from lane_departure.analysis.learning import growth_order
from lane_departure.analysis.model_comparisons import paired_difference
from lane_departure.analysis.pca import principal_axes
from lane_departure.core.arrays import Scores
from lane_departure.core.estimates import Estimate
from lane_departure.core.intervals import Z, scored_with_intervals
from lane_departure.core.metrics import all_metrics
from lane_departure.core.progress import progress
from lane_departure.core.resampling import Bootstrap, resample_groups
from lane_departure.core.rows import Rows
from lane_departure.modelling.pipelines import Recipe, raw_scores, tuned_or_plain
from lane_departure.paper.arithmetic import DEFAULT_THRESHOLD
from lane_departure.paper.holdout import CONFIDENCE, OFFSET
from lane_departure.paper.quantities import gains_of_lower_threshold, pca_and_importance_quantities

# Each of these quantities is a weighted sum of the models' test AUCs.
_AUC_CONTRASTS = {
    "logistic_over_tree": {"logistic": 1.0, "tree": -1.0},
    "leading_pair_margin": {"logistic": 0.5, "svm": 0.5, "tree": -0.5, "knn": -0.5},
}


def corrected_estimates(
    rows: Rows,
    tables: Mapping[str, pd.DataFrame],
    recipes: dict[str, Recipe],
    seed: int,
    bins: int,
    resamples: int,
) -> dict[str, Estimate]:
    """Return each quantity by the sound method. One is absent if it needs a model that was not run.

    Args:
        rows: The training and test rows, with the six numeric features.
        tables: The tables of the sound run, of which `metrics`, `predictions` and `thresholds`
            are read.
        recipes: The tuned recipe of each model that the run trained.
        seed: Fixes the resamples of the test rows, and any model that the run did not train.
        bins: The number of bins for mutual information.
        resamples: How often the training rows are resampled, for the intervals of the principal
            components and the importances.
    """
    training = rows.training
    tree = tuned_or_plain("tree", recipes, training, seed)
    logistic = tuned_or_plain("logistic", recipes, training, seed)
    bootstrap = Bootstrap(rows.test.labels, rows.test.groups, seed)
    return (
        _pca_and_importance_estimates(training, tree, bins, resamples)
        | _estimates_from_tables(tables, bootstrap)
        | _estimates_from_refits(rows, logistic, bootstrap)
    )


def _pca_and_importance_estimates(
    training: Rows, tree: Recipe, bins: int, resamples: int
) -> dict[str, Estimate]:
    """Return these quantities with intervals, from resampling whole groups of training rows."""
    rng = np.random.default_rng(tree.seed)
    group_of_row, groups = pd.factorize(training.groups)
    draws = resample_groups(len(groups), resamples, rng).astype(int)
    measurements = []
    for times_drawn in progress(draws):
        # If rows of the groups 0, 0, 1, 2 have their groups drawn 2, 0 and 1 times, the resample
        # holds the rows 0, 0, 1, 1, 3.
        positions = np.repeat(np.arange(len(training)), times_drawn[group_of_row])
        measurements.append(_measure_pca_and_importances(training.take(positions), tree, bins))
    resampled = pd.DataFrame(measurements)

    estimates = {}
    for name, value in _measure_pca_and_importances(training, tree, bins).items():
        half_width = Z * resampled[name].std()
        # A lead is a difference, and may be negative. All other quantities are shares.
        lowest = -1 if name.endswith("_lead") else 0
        low = max(lowest, value - half_width)
        high = min(1, value + half_width)
        estimates[name] = Estimate(value, low, high)
    return estimates


def _measure_pca_and_importances(rows: Rows, tree: Recipe, bins: int) -> dict[str, float]:
    explained, loadings = principal_axes(standardised(rows, zscore_table(rows)))
    information = information_table(rows, bins)["share"].to_numpy()
    tree_importance = tree.fit(rows)["model"].feature_importances_
    return pca_and_importance_quantities(explained, loadings, information, tree_importance)


def _estimates_from_tables(
    tables: Mapping[str, pd.DataFrame], bootstrap: Bootstrap
) -> dict[str, Estimate]:
    """Return the quantities that follow from the test scores which the sound run has stored."""
    metrics = tables["metrics"].set_index(["part", "model", "metric"])[["value", "low", "high"]]
    stored = {key: Estimate(value, low, high) for key, value, low, high in metrics.itertuples()}
    test_scores = {model: scores for model, _, scores in by_model(tables["predictions"], "test")}

    estimates = {}
    for model in test_scores:
        estimates[f"{model}_accuracy"] = stored["test", model, "accuracy"]
        estimates[f"{model}_auc"] = stored["test", model, "auc"]

    if "logistic" in test_scores:
        threshold = tables["thresholds"].set_index("model")["threshold"]["logistic"]
        # Test scores stand in for the paper's score on all rows, and for the end of its curve.
        estimates["logistic_auc_all_rows"] = estimates["logistic_auc"]
        estimates["final_accuracy"] = estimates["logistic_accuracy"]
        estimates["f1_peak"] = stored["test", "logistic", "f1"]
        estimates["f1_threshold"] = Estimate(threshold)
        gains = gains_of_lower_threshold(bootstrap.labels, test_scores["logistic"])
        estimates |= {name: Estimate(gain) for name, gain in gains.items()}

    for name, weights in _AUC_CONTRASTS.items():
        if all(model in test_scores for model in weights):
            terms = [(weight, test_scores[model]) for model, weight in weights.items()]
            estimates[name] = _contrast(bootstrap, terms, "auc")
    return estimates


def _estimates_from_refits(
    rows: Rows, logistic: Recipe, bootstrap: Bootstrap
) -> dict[str, Estimate]:
    """Return the quantities for which logistic regression is fitted to fewer features or rows."""
    on_plane = _test_scores(logistic, _on_first_two_components(rows))
    on_two_features = _test_scores(logistic, rows.with_features([OFFSET, CONFIDENCE]))
    on_all_features = _test_scores(logistic, rows)

    training = rows.training
    order = growth_order(training, np.random.default_rng(logistic.seed))
    at_40 = _test_scores(logistic, rows, fit_on=training.take(order[:40]))
    at_100 = _test_scores(logistic, rows, fit_on=training.take(order[:100]))
    at_140 = _test_scores(logistic, rows, fit_on=training.take(order[:140]))

    resampled = bootstrap.metrics(on_plane, DEFAULT_THRESHOLD)
    plane_metrics = scored_with_intervals(bootstrap, on_plane, DEFAULT_THRESHOLD, resampled)
    return {
        "plane_auc": plane_metrics["auc"],
        "two_feature_loss": _difference(bootstrap, on_all_features, on_two_features, "auc"),
        "loss_at_40": _difference(bootstrap, at_140, at_40, "accuracy"),
        "gain_after_100": _difference(bootstrap, at_140, at_100, "accuracy"),
    }


def _on_first_two_components(rows: Rows) -> Rows:
    """Return all rows with the training rows' first two principal components as their features."""
    training = rows.training
    zscore = zscore_table(training)
    _, loadings = principal_axes(standardised(training, zscore))
    components = standardised(rows, zscore) @ loadings[:2].T
    return replace(rows, names=["pc1", "pc2"], values=components)


def _test_scores(recipe: Recipe, rows: Rows, fit_on: Rows | None = None) -> Scores:
    """Return the test rows' scores after a fit to `fit_on`, or else to all training rows."""
    pipeline = recipe.fit(fit_on or rows.training)
    return np.asarray(expit(raw_scores(pipeline, rows.test.values)))


def _difference(bootstrap: Bootstrap, first: Scores, second: Scores, metric: str) -> Estimate:
    """Return the metric of the first scores less that of the second, with its interval."""
    return _contrast(bootstrap, [(1, first), (-1, second)], metric)


def _contrast(bootstrap: Bootstrap, terms: list[tuple[float, Scores]], metric: str) -> Estimate:
    """Return a weighted sum of one metric, with its interval from paired resamples.

    Each of `terms` is a weight and one model's scores of the test rows.
    """
    values = []
    resampled = []
    for weight, scores in terms:
        values.append(weight * all_metrics(bootstrap.labels, scores, DEFAULT_THRESHOLD)[metric])
        resampled.append(weight * bootstrap.metrics(scores, DEFAULT_THRESHOLD)[metric])
    value = sum(values)
    interval = paired_difference(bootstrap, value, np.sum(resampled, axis=0))
    return Estimate(value, interval["low"], interval["high"])
