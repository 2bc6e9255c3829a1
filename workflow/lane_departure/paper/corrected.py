"""The same quantities by the project's method, each with a 95% interval where one applies."""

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
from lane_departure.paper.holdout import CONFIDENCE, OFFSET
from lane_departure.paper.quantities import lower_threshold, structure


def corrected_estimates(
    rows: Rows,
    tables: Mapping[str, pd.DataFrame],
    recipes: dict[str, Recipe],
    seed: int,
    bins: int,
    resamples: int,
) -> dict[str, Estimate]:
    """A quantity is absent if it needs a model that the run left out."""
    training = rows.training
    tree, logistic = (tuned_or_plain(m, recipes, training, seed) for m in ("tree", "logistic"))
    bootstrap = Bootstrap(rows.test.labels, rows.test.groups, seed)
    return (
        _structure(training, tree, bins, resamples)
        | _of_the_run(tables, bootstrap)
        | _refitted(rows, logistic, bootstrap)
    )


def _structure(training: Rows, tree: Recipe, bins: int, resamples: int) -> dict[str, Estimate]:
    def measure(rows: Rows) -> dict[str, float]:
        return structure(
            *principal_axes(standardised(rows, zscore_table(rows))),
            information_table(rows, bins)["share"].to_numpy(),
            tree.fit(rows)["model"].feature_importances_,
        )

    rng = np.random.default_rng(tree.seed)
    codes, groups = pd.factorize(training.groups)
    draws = resample_groups(len(groups), resamples, rng).astype(int)
    again = pd.DataFrame(
        measure(training.take(np.repeat(np.arange(len(training)), draw[codes])))
        for draw in progress(draws)
    )
    found = {}
    for name, value in measure(training).items():
        reach = Z * again[name].std()
        floor = -1 if name.endswith("_lead") else 0
        found[name] = Estimate(value, max(floor, value - reach), min(1, value + reach))
    return found


def _of_the_run(tables: Mapping[str, pd.DataFrame], bootstrap: Bootstrap) -> dict[str, Estimate]:
    metrics = tables["metrics"].set_index(["part", "model", "metric"])[["value", "low", "high"]]
    at = {key: Estimate(*ends) for key, *ends in metrics.itertuples()}
    scores = {model: scored for model, _, scored in by_model(tables["predictions"], "test")}
    found = {f"{m}_{name}": at["test", m, name] for m in scores for name in ("accuracy", "auc")}
    if "logistic" in scores:
        threshold = tables["thresholds"].set_index("model")["threshold"]["logistic"]
        found |= {
            "logistic_auc_all_rows": found["logistic_auc"],
            "final_accuracy": found["logistic_accuracy"],
            "f1_peak": at["test", "logistic", "f1"],
            "f1_threshold": Estimate(threshold),
        }
        lowered = lower_threshold(bootstrap.labels, scores["logistic"])
        found |= {name: Estimate(value) for name, value in lowered.items()}
    contrasts = {
        "logistic_over_tree": {"logistic": 1.0, "tree": -1.0},
        "leading_pair_margin": {"logistic": 0.5, "svm": 0.5, "tree": -0.5, "knn": -0.5},
    }
    for name, weights in contrasts.items():
        if weights.keys() <= scores.keys():
            found[name] = _contrast(bootstrap, [(w, scores[m]) for m, w in weights.items()], "auc")
    return found


def _refitted(rows: Rows, logistic: Recipe, bootstrap: Bootstrap) -> dict[str, Estimate]:
    def test_scores(these: Rows, fit_on: Rows | None = None) -> Scores:
        pipeline = logistic.fit(fit_on or these.training)
        return np.asarray(expit(raw_scores(pipeline, these.test.values)))

    training = rows.training
    zscore = zscore_table(training)
    axes = principal_axes(standardised(training, zscore))[1]
    plane = test_scores(
        replace(rows, names=["pc1", "pc2"], values=standardised(rows, zscore) @ axes[:2].T)
    )
    two = test_scores(rows.with_features([OFFSET, CONFIDENCE]))
    order = growth_order(training, np.random.default_rng(logistic.seed))
    at_40, at_100, at_140 = (
        test_scores(rows, training.take(order[:size])) for size in (40, 100, 140)
    )
    return {
        "plane_auc": scored_with_intervals(bootstrap, plane, 0.5, bootstrap.metrics(plane, 0.5))[
            "auc"
        ],
        "two_feature_loss": _contrast(bootstrap, [(1, test_scores(rows)), (-1, two)], "auc"),
        "loss_at_40": _contrast(bootstrap, [(1, at_140), (-1, at_40)], "accuracy"),
        "gain_after_100": _contrast(bootstrap, [(1, at_140), (-1, at_100)], "accuracy"),
    }


def _contrast(bootstrap: Bootstrap, terms: list[tuple[float, Scores]], metric: str) -> Estimate:
    value = sum(w * all_metrics(bootstrap.labels, scores, 0.5)[metric] for w, scores in terms)
    resampled = np.sum([w * bootstrap.metrics(scores, 0.5)[metric] for w, scores in terms], axis=0)
    found = paired_difference(bootstrap, value, resampled)
    return Estimate(value, found["low"], found["high"])
