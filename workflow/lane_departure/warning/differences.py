"""How two warning systems differ, with 95% intervals from the resamples of `uncertainty.py`.

Any system raises fewer false alarms if it warns later. So systems whose threshold can be moved are
compared where they are equally timely. Those with a fixed threshold, such as the car's own, are
compared as they are. A comparison is *paired* if both systems were judged on the same driving.

Where two systems never disagree, every resample gives the same difference and the standard error
is 0. Yet the next event could still tell them apart. So each comparison has a *least error*, which
is about what one or two more events would change.
"""

from typing import NamedTuple

import numpy as np

from lane_departure.core.arrays import Floats
from lane_departure.core.estimates import Estimate
from lane_departure.warning.curves import false_alarms_at, shares_around
from lane_departure.warning.uncertainty import (
    HALF_AN_EVENT,
    Resampler,
    Spread,
    Statistic,
    Tally,
    each_block_once,
    from_logarithm,
)

# With fewer departures, a comparison at equal timeliness gets no interval.
FEWEST_DEPARTURES = 10
# Near the highest share that a system reaches, a little more timeliness costs very many alarms.
# Comparisons stay this far below it, or they would flatter whichever system reaches further.
_BELOW_HIGHEST_SHARE = 0.05


class RatioAtShare(NamedTuple):
    """One system's false alarms over another's, and the timely share at which they were counted."""

    timely_share: float
    ratio: Estimate


class _Curve(NamedTuple):
    """A system's totals, with a row for each resample and a column for each threshold."""

    timely_shares: Floats
    false_alarms: Floats


def ratio_at_equal_timeliness(
    resampler: Resampler, one: Tally, other: Tally, target: float
) -> RatioAtShare:
    """Return the false alarms of `one` over those of `other`, where both are equally timely.

    One timely share would give noisy counts. So they are read off each system's curve at five
    shares, from ten percentage points below the target to ten above, and averaged.

    The thresholds that give those shares are found anew in every resample, because they are
    uncertain too. Both tallies are of the same driving, and `target` is the timely share aimed for.
    """
    departures = one.departures
    if not departures.any():
        return RatioAtShare(np.nan, Estimate(np.nan))

    def curve(tally: Tally, weights: Floats) -> _Curve:
        departure_totals = (weights @ departures)[:, np.newaxis]
        return _Curve(weights @ tally.timely / departure_totals, weights @ tally.false_alarms)

    def log_ratio(weights: Floats) -> Floats:
        first = curve(one, weights)
        second = curve(other, weights)
        shares = _shares_to_compare_at(first, second, target)
        top = false_alarms_at(first.timely_shares, first.false_alarms, shares).mean(axis=1)
        bottom = false_alarms_at(second.timely_shares, second.false_alarms, shares).mean(axis=1)
        ratios = (top + HALF_AN_EVENT) / (bottom + HALF_AN_EVENT)
        # A system that is never in time cannot be compared.
        return np.where(shares.max(axis=1) > 0, np.log(ratios), np.nan)

    as_driven = each_block_once(len(departures))
    shares = _shares_to_compare_at(curve(one, as_driven), curve(other, as_driven), target)
    share = float(shares.mean(axis=1)[0])
    spread = resampler.spread(log_ratio, departures)
    if departures.sum() < FEWEST_DEPARTURES or np.isnan(spread.standard_error):
        return RatioAtShare(share, Estimate(float(np.exp(spread.value))))

    # One more alarm, on top of n, raises the logarithm by about 1 / (n + 1). The threshold
    # differs between resamples, so a system's mean count over its thresholds stands in for n.
    fewer_alarms = min(tally.false_alarms.sum(axis=0).mean() for tally in (one, other))
    error = max(spread.standard_error, 1 / (1 + fewer_alarms))
    return RatioAtShare(share, from_logarithm(spread._replace(standard_error=error).interval()))


def _shares_to_compare_at(first: _Curve, second: _Curve, target: float) -> Floats:
    """Return the timely shares at which to count false alarms, in a row for each resample."""
    # A system with one threshold, such as the car's own, has one share. The other must match it.
    for curve in (first, second):
        if curve.timely_shares.shape[1] == 1:
            return curve.timely_shares
    highest_of_first = first.timely_shares.max(axis=1, keepdims=True)
    highest_of_second = second.timely_shares.max(axis=1, keepdims=True)
    reached_by_both = np.minimum(highest_of_first, highest_of_second)
    shares: Floats = np.minimum(shares_around(target), reached_by_both - _BELOW_HIGHEST_SHARE)
    return shares


def rate_ratio(resampler: Resampler, one: Tally, other: Tally, paired: bool) -> Estimate:
    """Return the false alarms per km of `one` over those of `other`.

    Each tally has one column, for the system's own threshold. `paired` says that both are of the
    same driving.
    """

    def log_rate(tally: Tally) -> Statistic:
        alarms = tally.false_alarms[:, 0]
        kilometres = tally.kilometres
        return lambda weights: np.log((weights @ alarms + HALF_AN_EVENT) / (weights @ kilometres))

    # The least errors divide by the counts, so one alarm is added to each.
    one_count = one.false_alarms[:, 0].sum() + 1
    other_count = other.false_alarms[:, 0].sum() + 1
    if paired:
        spread = resampler.spread(_minus(log_rate(one), log_rate(other)), one.kilometres)
        least_error = 1 / min(one_count, other_count)
        return from_logarithm(_at_least(spread, least_error).interval())

    # On different driving, each count n has at least Poisson's error: 1 / √n in the logarithm.
    first = _at_least(resampler.spread(log_rate(one), one.kilometres), one_count**-0.5)
    second = _at_least(resampler.spread(log_rate(other), other.kilometres), other_count**-0.5)
    return from_logarithm(_independent_difference(first, second))


def timely_difference(resampler: Resampler, one: Tally, other: Tally, paired: bool) -> Estimate:
    """Return the timely share of `one` less that of `other`.

    Each tally has one column, for the system's own threshold. `paired` says that both are of the
    same driving.
    """

    def timely_share(tally: Tally) -> Statistic:
        return lambda weights: (weights @ tally.timely[:, 0]) / (weights @ tally.departures)

    def own_spread(tally: Tally) -> Spread:
        # The binomial error, with one timely and one missed departure added so that it is never 0.
        count = tally.departures.sum() + 2
        share = (tally.timely[:, 0].sum() + 1) / count
        binomial_error = np.sqrt(share * (1 - share) / count)
        return _at_least(resampler.spread(timely_share(tally), tally.departures), binomial_error)

    if paired:
        spread = resampler.spread(_minus(timely_share(one), timely_share(other)), one.departures)
        # As in `own_spread`, two departures are added. Only one system might warn of them.
        least_error = 2 / (one.departures.sum() + 2)
        difference = _at_least(spread, least_error).interval()
    else:
        difference = _independent_difference(own_spread(one), own_spread(other))
    low, high = np.clip([difference.low, difference.high], -1, 1)
    return Estimate(difference.value, float(low), float(high))


def _minus(first: Statistic, second: Statistic) -> Statistic:
    return lambda weights: first(weights) - second(weights)


def _at_least(spread: Spread, least_error: float) -> Spread:
    """Return the spread with at least this standard error. One that is NaN stays so."""
    return spread._replace(standard_error=float(np.maximum(spread.standard_error, least_error)))


def _independent_difference(first: Spread, second: Spread) -> Estimate:
    """Return the first value less the second. Independent half-widths add by Pythagoras' rule."""
    difference = first.value - second.value
    half_widths = [spread.quantile * spread.standard_error for spread in (first, second)]
    half_width = float(np.linalg.norm(half_widths))
    return Estimate(difference, difference - half_width, difference + half_width)
