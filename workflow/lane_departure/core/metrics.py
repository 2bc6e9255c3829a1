"""The metrics, all computed from one ranking of the scores.

They equal scikit-learn's. Counting by score level also lets a thousand resamples share one sort,
which is twenty times as fast.
"""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Labels, Scores

METRICS = ("auc", "average_precision", "f1", "precision", "recall", "accuracy", "brier")


def level_counts(labels: Labels, scores: Scores) -> tuple[Scores, Floats, Floats]:
    """The distinct scores, lowest first, with the positives and the negatives at each."""
    levels, codes = np.unique(scores, return_inverse=True)
    positives = np.bincount(codes, labels).astype(np.float64)
    return levels, positives, np.bincount(codes) - positives


def at_or_above(counts: Floats) -> Floats:
    return np.flip(np.cumsum(np.flip(counts, -1), -1), -1)


def ratio(numerator: Floats | float, denominator: Floats | float, otherwise: float = 0) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.asarray(denominator) > 0, np.divide(numerator, denominator), otherwise)


def ranking_metrics(positives: Floats, negatives: Floats) -> dict[str, Floats]:
    """AUC and average precision from counts by level, for one sample or a stack of resamples."""
    all_positives, all_negatives = positives.sum(-1), negatives.sum(-1)
    hits, false_alarms = at_or_above(positives), at_or_above(negatives)
    outranked = (negatives * (hits - positives / 2)).sum(-1)
    precisions = (positives * ratio(hits, hits + false_alarms)).sum(-1)
    return {
        "auc": ratio(outranked, all_positives * all_negatives, np.nan),
        "average_precision": ratio(precisions, all_positives, np.nan),
    }


def auc(labels: Labels, scores: Scores) -> float:
    return float(ranking_metrics(*level_counts(labels, scores)[1:])["auc"])


def average_precision(labels: Labels, scores: Scores) -> float:
    return float(ranking_metrics(*level_counts(labels, scores)[1:])["average_precision"])


def outcomes(labels: Labels, scores: Scores, threshold: float) -> dict[str, Floats]:
    """For each cell of the confusion matrix, 1 for the rows in it."""
    alarm, departs = scores >= threshold, labels == 1
    cells = {
        "tp": alarm & departs,
        "fp": alarm & ~departs,
        "fn": ~alarm & departs,
        "tn": ~alarm & ~departs,
    }
    return {name: cell.astype(np.float64) for name, cell in cells.items()}


def confusion(labels: Labels, scores: Scores, threshold: float) -> dict[str, int]:
    return {name: int(cell.sum()) for name, cell in outcomes(labels, scores, threshold).items()}


def decision_metrics(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> dict[str, Floats]:
    return {
        "f1": ratio(2 * tp, 2 * tp + fp + fn),
        "precision": ratio(tp, tp + fp),
        "recall": ratio(tp, tp + fn),
        "accuracy": ratio(tp + tn, tp + fp + fn + tn),
    }


def all_metrics(labels: Labels, scores: Scores, threshold: float) -> dict[str, float]:
    cells = {name: np.asarray(n) for name, n in confusion(labels, scores, threshold).items()}
    found = ranking_metrics(*level_counts(labels, scores)[1:]) | decision_metrics(**cells)
    brier = float(np.mean((scores - labels) ** 2))
    return {name: float(value) for name, value in found.items()} | {"brier": brier}


def threshold_sweep(labels: Labels, scores: Scores) -> pd.DataFrame:
    """Counts and metrics with each distinct score as the threshold, lowest first."""
    levels, positives, negatives = level_counts(labels, scores)
    tp, fp = at_or_above(positives), at_or_above(negatives)
    cells = {"tp": tp, "fp": fp, "fn": tp[0] - tp, "tn": fp[0] - fp}
    counts = {name: cell.astype(np.int64) for name, cell in cells.items()}
    return pd.DataFrame({"threshold": levels, **decision_metrics(**cells), **counts})


def thinned(curve: pd.DataFrame, limit: int) -> pd.DataFrame:
    """At most `limit` rows of a sweep, evenly spread over its alarms and over its hits."""
    if len(curve) <= limit:
        return curve
    by_row = np.linspace(0, len(curve) - 1, limit // 2).astype(int)
    hits = -curve["tp"].to_numpy()
    by_hit = np.searchsorted(hits, np.linspace(hits[0], hits[-1], limit // 2), side="right") - 1
    return curve.iloc[np.union1d(by_row, by_hit)]
