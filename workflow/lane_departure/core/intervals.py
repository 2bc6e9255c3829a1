"""95% intervals that stay honest on few rows, few groups and perfect scores.

Each is the wider of two: a score interval that treats rows as independent, and Wilson's interval
at the effective sample size that the bootstrap implies (after Korn and Graubard).
"""

import numpy as np
from scipy.special import ndtri, stdtrit

from lane_departure.core.arrays import Floats, Mask, Scores
from lane_departure.core.estimates import Estimate
from lane_departure.core.metrics import METRICS, Totals, ratio, totals
from lane_departure.core.resampling import Bootstrap

Z = float(ndtri(0.975))


def t_quantile(freedom: float) -> float:
    return float(stdtrit(freedom, 0.975))


def wilson(share: float, count: float, z: float = Z) -> Estimate:
    # scipy's takes whole counts only, and an effective sample size is not one.
    if count <= 0:
        return Estimate(share, 0.0, 1.0)
    centre = (share + z**2 / (2 * count)) / (1 + z**2 / count)
    reach = z * np.sqrt(share * (1 - share) / count + z**2 / (4 * count**2)) / (1 + z**2 / count)
    low = min(share, centre - reach)
    high = max(share, centre + reach)
    return Estimate(share, max(0.0, low), min(1.0, high))


def auc_interval(value: float, positives: int, negatives: int) -> Estimate:
    """Newcombe's score interval: every AUC from which the observed one is within 1.96 errors."""

    from scipy.optimize import brentq  # slow to import

    def excess(true: float) -> float:
        """Negative where `true` is plausible."""
        half = (positives + negatives) / 2 - 1
        shape = 1 + half * ((1 - true) / (2 - true) + true / (1 + true))
        return (value - true) ** 2 - Z**2 * true * (1 - true) * shape / (positives * negatives)

    inside = min(max(value, 1e-12), 1 - 1e-12)  # At 0 and 1, the excess is exactly 0.
    low = brentq(excess, 0, inside, xtol=1e-15) if value > 0 else 0.0
    return Estimate(value, low, brentq(excess, inside, 1, xtol=1e-15) if value < 1 else 1.0)


def scored_with_intervals(
    bootstrap: Bootstrap, scores: Scores, threshold: float, resampled: dict[str, Floats]
) -> dict[str, Estimate]:
    sample = totals(bootstrap.labels, scores, threshold)
    found = {}
    for name, metric in METRICS.items():
        found[name] = by_rows = _score_interval(name, sample)
        if np.isnan(bootstrap.standard_error(resampled[name])):
            found[name] = Estimate(by_rows.value)
        elif bootstrap.grouped or not metric.of_counts:
            by_groups = _resampled_interval(bootstrap, by_rows.value, resampled[name])
            found[name] = by_rows.spanning(by_groups)
    return found


def share_with_interval(bootstrap: Bootstrap, hits: Mask, among: Mask) -> Estimate:
    if not among.any():
        return Estimate(np.nan)
    by_rows = wilson(float(hits.sum() / among.sum()), int(among.sum()))
    if not bootstrap.grouped:
        return by_rows
    resampled = ratio(bootstrap.totals(hits), bootstrap.totals(among), np.nan)
    if np.isnan(bootstrap.standard_error(resampled)):
        return Estimate(by_rows.value)
    return by_rows.spanning(_resampled_interval(bootstrap, by_rows.value, resampled))


def _score_interval(name: str, sample: Totals) -> Estimate:
    value = float(METRICS[name].value(sample))
    rows = int(METRICS[name].rests_on(sample))
    if name == "auc":
        return auc_interval(value, rows, int(sample.rows) - rows)
    if name == "f1":  # A rising function of the share of hits among hits, misses and false alarms.
        hit_share = wilson(float(sample.tp) / max(rows, 1), rows)
        return Estimate(value, *(2 * end / (1 + end) for end in hit_share[1:]))
    return wilson(value, rows)


def _resampled_interval(bootstrap: Bootstrap, value: float, resampled: Floats) -> Estimate:
    error = bootstrap.standard_error(resampled)
    if value in (0, 1) and bootstrap.grouped:
        return wilson(value, min(bootstrap.groups_with))  # All that is known: no group failed.
    if error < 1e-12 or value in (0, 1):
        return Estimate(value, value, value)
    return wilson(value, value * (1 - value) / error**2, t_quantile(bootstrap.freedom))
