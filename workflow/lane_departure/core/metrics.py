"""The metrics, all computed from one ranking of the scores.

They equal scikit-learn's. Counting by score level also lets a thousand resamples share one sort,
which is twenty times as fast.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Labels, Scores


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


@dataclass(frozen=True)
class Totals:
    """All that a metric may use, for one sample or for a stack of resamples."""

    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats
    squared_error: Floats
    ranking: dict[str, Floats]

    @property
    def rows(self) -> Floats:
        return self.tp + self.fp + self.fn + self.tn


@dataclass(frozen=True)
class Metric:
    value: Callable[[Totals], Floats]
    """From 0 to 1."""
    rests_on: Callable[[Totals], Floats]
    """The number of rows that its interval rests on."""
    of_counts: bool = True
    """Whether the confusion matrix alone decides it."""
    is_loss: bool = False


def _share(part: Callable[[Totals], Floats], whole: Callable[[Totals], Floats]) -> Metric:
    return Metric(lambda t: ratio(part(t), whole(t)), whole)


# To add a metric, give it an entry here, and a name as `metric.NAME` in the wording.
METRICS = {
    "auc": Metric(lambda t: t.ranking["auc"], lambda t: t.tp + t.fn, False),
    "average_precision": Metric(
        lambda t: t.ranking["average_precision"], lambda t: t.tp + t.fn, False
    ),
    "f1": Metric(lambda t: ratio(2 * t.tp, 2 * t.tp + t.fp + t.fn), lambda t: t.rows - t.tn),
    "precision": _share(lambda t: t.tp, lambda t: t.tp + t.fp),
    "recall": _share(lambda t: t.tp, lambda t: t.tp + t.fn),
    "accuracy": _share(lambda t: t.tp + t.tn, lambda t: t.rows),
    "brier": Metric(lambda t: t.squared_error / t.rows, lambda t: t.rows, False, is_loss=True),
}
HIGHER_IS_BETTER = [name for name, metric in METRICS.items() if not metric.is_loss]


def ranking_metrics(positives: Floats, negatives: Floats) -> dict[str, Floats]:
    """AUC and average precision from counts by level, for one sample or a stack of resamples."""
    all_positives = positives.sum(-1)
    all_negatives = negatives.sum(-1)
    hits = at_or_above(positives)
    false_alarms = at_or_above(negatives)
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
    alarm = scores >= threshold
    departs = labels == 1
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
    """The four that the sweeps of the threshold show."""
    counts = Totals(tp, fp, fn, tn, squared_error=np.asarray(np.nan), ranking={})
    return {name: METRICS[name].value(counts) for name in ("f1", "precision", "recall", "accuracy")}


def totals(labels: Labels, scores: Scores, threshold: float) -> Totals:
    cells = {name: np.asarray(n) for name, n in confusion(labels, scores, threshold).items()}
    ranking = ranking_metrics(*level_counts(labels, scores)[1:])
    return Totals(
        **cells, squared_error=np.asarray(np.sum((scores - labels) ** 2)), ranking=ranking
    )


def all_metrics(labels: Labels, scores: Scores, threshold: float) -> dict[str, float]:
    found = totals(labels, scores, threshold)
    return {name: float(metric.value(found)) for name, metric in METRICS.items()}


def threshold_sweep(labels: Labels, scores: Scores) -> pd.DataFrame:
    """Counts and metrics with each distinct score as the threshold, lowest first."""
    levels, positives, negatives = level_counts(labels, scores)
    tp = at_or_above(positives)
    fp = at_or_above(negatives)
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
