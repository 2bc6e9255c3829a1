"""Measures the quantities that the paper makes claims about, by the paper's own method.

The functions return them by name, and `config/claims.yaml` says what each name means. `values` is
the table, with a row for each sample and a column for each of the features f1 to f6.
"""

import numpy as np

from lane_departure.analysis.pca import principal_axes
from lane_departure.core.arrays import Floats, Labels
from lane_departure.core.metrics import all_metrics, auc
from lane_departure.paper.all_rows import AllRows
from lane_departure.paper.arithmetic import (
    DEFAULT_THRESHOLD,
    fit_logistic,
    logistic_scores,
    own_zscores,
)
from lane_departure.paper.holdout import (
    CONFIDENCE,
    CURVATURE,
    CURVE_SIZES,
    OFFSET,
    Holdout,
    learning_accuracies,
)

# Positions of features, by how much the paper says that they matter.
_MAIN = [OFFSET, CONFIDENCE]
_MINOR = [0, 2, 4]  # f1, f3 and f5
_NOT_MAIN = sorted([CURVATURE, *_MINOR])

_LOWER_THRESHOLD = 0.4
_CURVE_REPEATS = 60


def pca_and_importance_quantities(
    explained: Floats, loadings: Floats, information: Floats, tree_importance: Floats
) -> dict[str, float]:
    """Return what is claimed of the principal components and the importances, by either method.

    Args:
        explained: Each component's share of the variance, the largest first.
        loadings: A row for each component, and a column for each feature.
        information: Each feature's share of the mutual information.
        tree_importance: Each feature's share of the Gini importance.
    """
    quantities = _pca_quantities(explained, loadings)
    quantities |= _importance_quantities(information, tree_importance)
    return {name: float(value) for name, value in quantities.items()}


def _pca_quantities(explained: Floats, loadings: Floats) -> dict[str, float]:
    first_share, second_share = explained[:2]
    first_loadings, second_loadings = loadings[:2]
    signs_differ = first_loadings[OFFSET] * first_loadings[CONFIDENCE] < 0
    main_weight = (first_loadings[_MAIN] ** 2).sum()
    second_sizes = np.abs(second_loadings)
    largest_other = np.delete(second_sizes, CURVATURE).max()
    return {
        "pc1": first_share,
        "pc2": second_share,
        "pc1_pc2": first_share + second_share,
        "pc1_contrast": main_weight if signs_differ else 0.0,
        "pc2_curvature_lead": second_sizes[CURVATURE] - largest_other,
    }


def _importance_quantities(information: Floats, tree_importance: Floats) -> dict[str, float]:
    measures = {"information": information, "tree": tree_importance}
    main_leads = [shares[_MAIN].min() - shares[_NOT_MAIN].max() for shares in measures.values()]
    mean_shares = (information + tree_importance) / 2
    quantities = {
        "main_features_lead": min(main_leads),
        "curvature_lead": mean_shares[CURVATURE] - mean_shares[_MINOR].max(),
    }
    for measure, shares in measures.items():
        quantities[f"{measure}_f2"] = shares[OFFSET]
        quantities[f"{measure}_f6"] = shares[CONFIDENCE]
        quantities[f"{measure}_f2_f6"] = shares[_MAIN].sum()
    return quantities


def on_all_rows(values: Floats, result: AllRows) -> dict[str, float]:
    """Return the quantities that need no split, from the table `values` and the `result` on it."""
    labels = result.labels
    zscores = own_zscores(values)
    _, loadings = principal_axes(zscores)
    quantities = pca_and_importance_quantities(
        result.explained, loadings, result.information, result.tree_importance
    )

    plane = zscores @ loadings[:2].T  # the rows on the first two components
    plane_scores = logistic_scores(plane, fit_logistic(plane, labels))
    aucs = {model: auc(labels, scores) for model, scores in result.scores.items()}
    return quantities | {
        "plane_auc": auc(labels, plane_scores),
        "logistic_auc_all_rows": aucs["logistic"],
        "logistic_over_tree": aucs["logistic"] - aucs["tree"],
    }


def gains_of_lower_threshold(labels: Labels, scores: Floats) -> dict[str, float]:
    """Return how much recall and the false alarm rate rise if the threshold falls from 0.5 to 0.4.

    `labels` and `scores` have one element for each test row.
    """
    newly_positive = (scores >= _LOWER_THRESHOLD) & (scores < DEFAULT_THRESHOLD)
    return {
        "recall_gain_at_04": newly_positive[labels == 1].mean(),
        "false_alarm_gain_at_04": newly_positive[labels == 0].mean(),
    }


def on_holdout(holdout: Holdout) -> dict[str, float]:
    """Return the quantities that are measured on the test rows of one split."""
    quantities = {}
    aucs = {}
    for model, scores in holdout.scores.items():
        metrics = all_metrics(holdout.labels, scores, DEFAULT_THRESHOLD)
        quantities[f"{model}_accuracy"] = metrics["accuracy"]
        quantities[f"{model}_auc"] = metrics["auc"]
        aucs[model] = metrics["auc"]
    quantities |= gains_of_lower_threshold(holdout.labels, holdout.scores["logistic"])

    best_threshold, best_f1 = holdout.peak()
    two_feature_auc = auc(holdout.labels, holdout.two_feature_scores)
    return quantities | {
        "f1_peak": best_f1,
        "f1_threshold": best_threshold,
        "leading_pair_margin": (aucs["logistic"] + aucs["svm"] - aucs["tree"] - aucs["knn"]) / 2,
        "two_feature_loss": aucs["logistic"] - two_feature_auc,
    }


def on_learning_curves(values: Floats, labels: Labels, seed: int) -> dict[str, Floats]:
    """Return the quantities of the learning curve, each with a value for many draws of the rows.

    The result is empty for a table of fewer than 140 rows, the size at which the curve ends.

    Args:
        values: The table, without gaps.
        labels: 0 or 1 for each row.
        seed: The seed of the first draw. The others count up from it.
    """
    if len(labels) < max(CURVE_SIZES):
        return {}
    seeds = range(seed, seed + _CURVE_REPEATS)
    accuracy_at = {}
    for size in CURVE_SIZES:
        by_seed_and_fold = learning_accuracies(values, labels, size, seeds)["validation"]
        accuracy_at[size] = by_seed_and_fold.mean(axis=1)
    # This has a row for each step from one size to the next, and a column for each draw.
    steps = np.diff(list(accuracy_at.values()), axis=0)
    return {
        "final_accuracy": accuracy_at[140],
        "gain_after_100": accuracy_at[140] - accuracy_at[100],
        "loss_at_40": accuracy_at[140] - accuracy_at[40],
        "smallest_step": steps.min(axis=0),
    }
