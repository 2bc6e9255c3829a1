"""95% intervals that resample whole vehicles, since one driver's frames are not independent."""

import numpy as np
from scipy import stats

from lane_departure.arrays import Floats

RESAMPLES = 2000
_TAIL = 0.025

Interval = tuple[float, float]


def vehicle_weights(vehicles: int, seed: int) -> Floats:
    """How often each vehicle (column) is drawn in each resample (row)."""
    chances = np.full(vehicles, 1 / vehicles)
    return np.random.default_rng(seed).multinomial(vehicles, chances, RESAMPLES).astype(float)


def percentiles(values: Floats) -> Interval:
    """The middle 95% of the resamples in which the value is defined."""
    defined = values[~np.isnan(values)]
    if not len(defined):
        return np.nan, np.nan
    low, high = np.quantile(defined, [_TAIL, 1 - _TAIL], method="inverted_cdf")
    return float(low), float(high)


def quotient(top: Floats, bottom: Floats) -> Floats:
    """`top / bottom`: infinite when only the bottom is zero, NaN when both are."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(top, bottom)


def ratio_interval(top: Floats, bottom: Floats, weights: Floats) -> Interval:
    """For the ratio of two totals over vehicles."""
    return percentiles(quotient(weights @ top, weights @ bottom))


def share_interval(hits: Floats, trials: Floats, weights: Floats) -> Interval:
    """Never narrower than the exact binomial interval, so that 5 of 5 is not called certain."""
    exact = _binomial(hits.sum(), trials.sum())
    return _wider(ratio_interval(hits, trials, weights), exact)


def rate_interval(events: Floats, hours: Floats, weights: Floats) -> Interval:
    """Never narrower than the exact Poisson interval, so that none seen is not called none."""
    count = events.sum()
    low = stats.gamma.ppf(_TAIL, count) if count else 0.0
    exact = low / hours.sum(), stats.gamma.ppf(1 - _TAIL, count + 1) / hours.sum()
    return _wider(ratio_interval(events, hours, weights), exact)


def count_ratio_interval(top: Floats, bottom: Floats, weights: Floats) -> Interval:
    """For two counts over the same driving. Resampling alone is trusted only if both are many."""
    resampled = ratio_interval(top, bottom, weights)
    if min(top.sum(), bottom.sum()) >= 20:
        return resampled
    shares = np.array(_binomial(top.sum(), top.sum() + bottom.sum()))
    low, high = quotient(shares, 1 - shares)
    return _wider(resampled, (low, high))


def _binomial(hits: float, trials: float) -> Interval:
    if not trials:
        return 0.0, 1.0
    exact = stats.binomtest(int(hits), int(trials)).proportion_ci(1 - 2 * _TAIL)
    return exact.low, exact.high


def _wider(one: Interval, other: Interval) -> Interval:
    return float(np.fmin(one[0], other[0])), float(np.fmax(one[1], other[1]))
