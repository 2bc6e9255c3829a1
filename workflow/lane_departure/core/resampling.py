"""A bootstrap over whole groups. Every model gets the same resamples, so comparisons are paired."""

import numpy as np
import pandas as pd
from scipy import sparse

from lane_departure.core.arrays import Floats, Integers, Labels, Mask, Scores
from lane_departure.core.metrics import METRICS, Totals, outcomes, ranking_metrics

RESAMPLES = 1000
FEWEST_GROUPS = 3  # One or two say next to nothing about the next one.
# Bounds on the work. Only the spread of a metric comes from resamples, never its value.
MAX_UNITS = 2000
MAX_LEVELS = 1000


def resample_groups(count: int, resamples: int, rng: np.random.Generator) -> Floats:
    """How often each of `count` groups (column) is drawn in each resample (row)."""
    return rng.multinomial(count, np.full(count, 1 / count), resamples).astype(np.float64)


def degrees_of_freedom(held: Floats | Integers) -> float:
    """Groups count as fewer where a few hold most of the evidence (Kish's effective number)."""
    return max(float(held.sum() ** 2 / (held**2).sum()) - 1, 1.0)


class Bootstrap:
    def __init__(self, labels: Labels, groups: Integers, seed: int) -> None:
        rng = np.random.default_rng(seed)
        codes, distinct = pd.factorize(groups)
        self.labels = labels
        self.groups = len(distinct)
        self.grouped = self.groups < len(labels)
        self.groups_with = [len(np.unique(codes[labels == label])) for label in (0, 1)]
        # The evidence lies in the rarer class.
        held = np.bincount(codes, labels == int(labels.mean() <= 0.5))
        self.freedom = degrees_of_freedom(held)
        # Random bundles of independent groups are themselves independent.
        units = min(self.groups, MAX_UNITS)
        self._units = (rng.permutation(self.groups) % units)[codes]
        self._draws = resample_groups(units, RESAMPLES, rng)

    def totals(self, amounts: Floats | Mask) -> Floats:
        return np.asarray(self._draws @ np.bincount(self._units, amounts))

    def ranking(self, scores: Scores) -> dict[str, Floats]:
        """AUC and average precision in each resample; NaN where a class was not drawn."""
        levels = np.unique(scores)
        if len(levels) > MAX_LEVELS:
            steps = np.linspace(0, 1, MAX_LEVELS // 2)
            cuts = [
                np.quantile(s, steps, method="lower") for s in (scores, scores[self.labels == 1])
            ]
            levels = np.union1d(*cuts)
        codes = np.searchsorted(levels, scores, side="right") - 1
        shape = (self._draws.shape[1], len(levels))
        positives, negatives = (
            self._draws @ sparse.csr_array((held.astype(float), (self._units, codes)), shape)
            for held in (self.labels, 1 - self.labels)
        )
        return ranking_metrics(positives, negatives)

    def metrics(self, scores: Scores, threshold: float) -> dict[str, Floats]:
        cells = {k: self.totals(v) for k, v in outcomes(self.labels, scores, threshold).items()}
        squared_error = self.totals((scores - self.labels) ** 2)
        totals = Totals(**cells, squared_error=squared_error, ranking=self.ranking(scores))
        return {name: metric.value(totals) for name, metric in METRICS.items()}

    def standard_error(self, resampled: Floats) -> float:
        """NaN if too few groups hold each class."""
        if self.grouped and min(self.groups_with) < FEWEST_GROUPS:
            return float("nan")
        return float(np.nanstd(resampled) * np.sqrt(1 + 1 / self.freedom))
