"""95% intervals that resample whole vehicles, since one driver's frames are not independent."""

import numpy as np
from scipy import stats

from lane_departure.core.arrays import Floats
from lane_departure.core.estimates import Estimate
from lane_departure.core.resampling import resample_groups

RESAMPLES = 2000
_TAIL = 0.025


def vehicle_weights(vehicles: int, seed: int) -> Floats:
    return resample_groups(vehicles, RESAMPLES, np.random.default_rng(seed))


def percentiles(value: float, resampled: Floats) -> Estimate:
    """With the middle 95% of the resamples in which the value is defined."""
    defined = resampled[~np.isnan(resampled)]
    if not len(defined):
        return Estimate(value)
    return Estimate(value, *np.quantile(defined, [_TAIL, 1 - _TAIL], method="inverted_cdf"))


def quotient(top: Floats, bottom: Floats) -> Floats:
    """`top / bottom`: infinite when only the bottom is zero, NaN when both are."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(top, bottom)


def ratio_interval(top: Floats, bottom: Floats, weights: Floats) -> Estimate:
    """For the ratio of two totals over vehicles."""
    value = float(quotient(top.sum(), bottom.sum()))
    return percentiles(value, quotient(weights @ top, weights @ bottom))


def share_interval(hits: Floats, trials: Floats, weights: Floats) -> Estimate:
    """Never narrower than the exact binomial interval, so that 5 of 5 is not called certain."""
    return ratio_interval(hits, trials, weights).spanning(_binomial(hits.sum(), trials.sum()))


def rate_interval(events: Floats, hours: Floats, weights: Floats) -> Estimate:
    """Never narrower than the exact Poisson interval, so that none seen is not called none."""
    count = events.sum()
    low = stats.gamma.ppf(_TAIL, count) if count else 0.0
    exact = np.array([count, low, stats.gamma.ppf(1 - _TAIL, count + 1)]) / hours.sum()
    return ratio_interval(events, hours, weights).spanning(Estimate(*exact))


def count_ratio_interval(top: Floats, bottom: Floats, weights: Floats) -> Estimate:
    """For two counts over the same driving. Resampling alone is trusted only if both are many."""
    resampled = ratio_interval(top, bottom, weights)
    if min(top.sum(), bottom.sum()) >= 20:
        return resampled
    shares = np.array(_binomial(top.sum(), top.sum() + bottom.sum()))
    return resampled.spanning(Estimate(*quotient(shares, 1 - shares)))


def _binomial(hits: float, trials: float) -> Estimate:
    if not trials:
        return Estimate(np.nan, 0.0, 1.0)
    exact = stats.binomtest(int(hits), int(trials)).proportion_ci(1 - 2 * _TAIL)
    return Estimate(hits / trials, exact.low, exact.high)
