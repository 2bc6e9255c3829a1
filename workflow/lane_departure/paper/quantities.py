"""The quantities that the paper makes claims about, measured by its own method."""

import numpy as np

from lane_departure.analysis.pca import principal_axes
from lane_departure.core.arrays import Floats, Labels
from lane_departure.core.metrics import all_metrics, auc
from lane_departure.paper.all_rows import AllRows
from lane_departure.paper.arithmetic import fit_logistic, logistic_scores, own_zscores
from lane_departure.paper.holdout import (
    CONFIDENCE,
    CURVATURE,
    CURVE_SIZES,
    OFFSET,
    Holdout,
    learning_accuracies,
)

_MAIN = [OFFSET, CONFIDENCE]
_REST = [0, 2, CURVATURE, 4]
_CURVE_REPEATS = 60


def structure(
    explained: Floats, axes: Floats, information: Floats, tree: Floats
) -> dict[str, float]:
    """What is claimed of the principal components and the importances, by either method."""
    opposed = axes[0, OFFSET] * axes[0, CONFIDENCE] < 0
    both = (information + tree) / 2
    found = {
        "pc1": explained[0],
        "pc2": explained[1],
        "pc1_pc2": explained[:2].sum(),
        "pc1_contrast": opposed * (axes[0, _MAIN] ** 2).sum(),
        "pc2_curvature_lead": abs(axes[1, CURVATURE]) - np.delete(np.abs(axes[1]), CURVATURE).max(),
        "main_features_lead": min(s[_MAIN].min() - s[_REST].max() for s in (information, tree)),
        "curvature_lead": both[CURVATURE] - both[[0, 2, 4]].max(),
    }
    for name, share in (("information", information), ("tree", tree)):
        found |= {f"{name}_f2": share[OFFSET], f"{name}_f6": share[CONFIDENCE]}
        found[f"{name}_f2_f6"] = share[_MAIN].sum()
    return {name: float(value) for name, value in found.items()}


def on_all_rows(values: Floats, result: AllRows) -> dict[str, float]:
    z = own_zscores(values)
    labels = result.labels
    axes = principal_axes(z)[1]
    plane = z @ axes[:2].T
    areas = {model: auc(labels, scores) for model, scores in result.scores.items()}
    return structure(result.explained, axes, result.information, result.tree_importance) | {
        "plane_auc": auc(labels, logistic_scores(plane, fit_logistic(plane, labels))),
        "logistic_auc_all_rows": areas["logistic"],
        "logistic_over_tree": areas["logistic"] - areas["tree"],
    }


def lower_threshold(labels: Labels, scores: Floats) -> dict[str, float]:
    added = (scores >= 0.4) & (scores < 0.5)
    return {
        "recall_gain_at_04": added[labels == 1].mean(),
        "false_alarm_gain_at_04": added[labels == 0].mean(),
    }


def on_holdout(holdout: Holdout) -> dict[str, float]:
    scored = {m: all_metrics(holdout.labels, scores, 0.5) for m, scores in holdout.scores.items()}
    found = {f"{m}_{name}": scored[m][name] for m in scored for name in ("accuracy", "auc")}
    threshold, peak = holdout.peak()
    return (
        found
        | lower_threshold(holdout.labels, holdout.scores["logistic"])
        | {
            "f1_peak": peak,
            "f1_threshold": threshold,
            "leading_pair_margin": (
                found["logistic_auc"] + found["svm_auc"] - found["tree_auc"] - found["knn_auc"]
            )
            / 2,
            "two_feature_loss": found["logistic_auc"]
            - auc(holdout.labels, holdout.two_feature_scores),
        }
    )


def on_learning_curves(values: Floats, labels: Labels, seed: int) -> dict[str, Floats]:
    """One value for each of many draws of the rows. Empty for a table under 140 rows."""
    if len(labels) < 140:
        return {}
    seeds = range(seed, seed + _CURVE_REPEATS)
    at = {
        size: learning_accuracies(values, labels, size, seeds)["validation"].mean(axis=1)
        for size in CURVE_SIZES
    }
    return {
        "final_accuracy": at[140],
        "gain_after_100": at[140] - at[100],
        "loss_at_40": at[140] - at[40],
        "smallest_step": np.diff(list(at.values()), axis=0).min(axis=0),
    }
