"""95% intervals for what is measured of a warning system.

The two main measures are the *timely share*, which is the share of departures that were warned of
in time, and the rate of false alarms. The driving is cut into *blocks*: usually one minute of one
vehicle. Every measure is computed from totals over the blocks, such as their departures or hours.

The intervals come from a bootstrap. A *resample* draws from the driving at random and with
replacement, and is stored as *weights*: how often each block was drawn. If three blocks hold 2, 0
and 5 departures and have the weights 1, 0 and 2, the resample holds `weights @ departures` = 12.
The spread of a measure over 1,000 resamples is its *standard error*.

One driver's events are related, so whole vehicles are drawn. But a few vehicles can agree by luck,
so single blocks are drawn too, and the larger of the two standard errors counts. The interval then
reaches about two standard errors to each side, and further if there are few vehicles. Under three
vehicles (`FEWEST_GROUPS`) say next to nothing about the next one, and give no interval at all.

`differences.py` compares two systems in the same way.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import betaincinv, gammaincinv

from lane_departure.core.arrays import Floats, Integers
from lane_departure.core.estimates import Estimate
from lane_departure.core.intervals import t_quantile, wilson
from lane_departure.core.resampling import (
    FEWEST_GROUPS,
    MAX_LEVELS,
    MAX_UNITS,
    RESAMPLES,
    degrees_of_freedom,
    resample_groups,
)

Statistic = Callable[[Floats], Floats]
"""A measure as a function of weights: a row of weights goes in, and a value comes out, for each
resample."""

HALF_AN_EVENT = 0.5
"""It is added to a count before the logarithm is taken, because log(0) is infinite."""

# A 95% interval leaves out 2.5% at each end.
_LOWER_TAIL = 0.025
_UPPER_TAIL = 0.975
# A smaller standard error is only rounding: all resamples gave the same value.
_NO_SPREAD = 1e-12


@dataclass(frozen=True)
class Tally:
    """One system's totals, with a row for each block of driving.

    `timely`, `false_alarms` and `unverifiable` also have a column for each threshold that was
    tried, which is the score at which the system's alarm comes on.
    A system that cannot be tuned, such as the car's own, has just one column.
    """

    departures: Floats
    hours: Floats
    kilometres: Floats
    timely: Floats
    """The departures that were warned of in time."""
    false_alarms: Floats
    unverifiable: Floats


class Blocks(NamedTuple):
    """The blocks into which some driving is cut. Blocks and vehicles are numbered from 0."""

    block_of_frame: Integers
    vehicle_of_block: Integers


class Spread(NamedTuple):
    """A measure, and how much it varies. The last two are NaN under three vehicles."""

    value: float
    standard_error: float
    quantile: float
    """How many standard errors the interval reaches to each side: 1.96, or more on few vehicles."""

    def interval(self) -> Estimate:
        """Return the value with an interval that reaches equally far to each side."""
        half_width = self.quantile * self.standard_error
        return Estimate(self.value, self.value - half_width, self.value + half_width)


def minute_of(time: Floats) -> Floats:
    """Return the minute of its drive in which each `time` (s) lies."""
    return time // 60


def blocks_of(tracks: pd.DataFrame) -> Blocks:
    """Return the blocks of `tracks`, which has each frame's `vehicle`, `drive` and `minute`.

    A block is one minute of a drive. To bound the work there are at most about `MAX_UNITS` blocks,
    so on long logs several minutes of one vehicle share a block.
    """
    vehicle_of_frame, vehicles = pd.factorize(tracks["vehicle"])
    minute_of_frame = tracks.groupby(["drive", "minute"], sort=False).ngroup().to_numpy()
    blocks_per_vehicle = max(1, MAX_UNITS // len(vehicles))
    # The minutes are numbered through the whole fleet, and dealt out in turn to their vehicle's
    # blocks. With 100 blocks for each vehicle, if vehicle 2 drove the minutes 505, 506 and 605,
    # they get the keys 205, 206 and 205. The keys that occur are then numbered without gaps.
    key_of_frame = vehicle_of_frame * blocks_per_vehicle + minute_of_frame % blocks_per_vehicle
    key_of_block, block_of_frame = np.unique(key_of_frame, return_inverse=True)
    return Blocks(block_of_frame, key_of_block // blocks_per_vehicle)


def exact_share(count: float, total: float) -> Estimate:
    """Return `count` out of `total` as a share, with the exact binomial (Clopper-Pearson) interval.

    It takes the events to be independent. 10 out of 10 gives 1, with the interval 0.69 to 1.
    """
    if total == 0:
        return Estimate(np.nan)
    rest = total - count
    # The ends are quantiles of beta distributions, which `betaincinv` gives.
    low = betaincinv(count, rest + 1, _LOWER_TAIL) if count else 0.0
    high = betaincinv(count + 1, rest, _UPPER_TAIL) if rest else 1.0
    return Estimate(count / total, low, high)


def exact_rate(count: float, exposure: float) -> Estimate:
    """Return `count` events per unit of `exposure`, such as hours, with the exact Poisson interval.

    It takes the events to be independent. None in 10 hours gives 0, with the interval 0 to 0.37.
    """
    if exposure == 0:
        return Estimate(np.nan)
    # The ends are quantiles of gamma distributions, which `gammaincinv` gives.
    lowest_count = gammaincinv(count, _LOWER_TAIL) if count else 0.0
    highest_count = gammaincinv(count + 1, _UPPER_TAIL)
    return Estimate(count / exposure, lowest_count / exposure, highest_count / exposure)


def from_logarithm(estimate: Estimate) -> Estimate:
    """Return a measure and its interval, given the `estimate` of its logarithm.

    Rates and ratios are resampled as logarithms, so that their intervals never reach below 0.
    """
    return Estimate(np.exp(estimate.value), np.exp(estimate.low), np.exp(estimate.high))


class Resampler:
    """The resamples of some driving. Every system gets the same ones, which makes comparing fair.

    Args:
        vehicles: The vehicle of each block.
        seed: It fixes the draws, so that a rerun gives the same intervals.
    """

    def __init__(self, vehicles: Integers, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self._vehicle_of_block, distinct_vehicles = pd.factorize(vehicles)
        # Each has a row for each resample, and a column for each block. When a vehicle is drawn
        # twice, each of its blocks has the weight 2.
        vehicle_draws = resample_groups(len(distinct_vehicles), RESAMPLES, rng)
        self._weights_by_vehicle = vehicle_draws[:, self._vehicle_of_block]
        self._weights_by_block = resample_groups(len(vehicles), RESAMPLES, rng)

    def spread(self, statistic: Statistic, evidence: Floats) -> Spread:
        """Return a measure of the driving as it was, and its spread over the resamples.

        Args:
            statistic: The measure.
            evidence: How much each block holds of what the measure rests on: the departures for a
                timely share, or the hours for a rate. A vehicle that holds none does not count.
        """
        evidence_by_vehicle = np.bincount(self._vehicle_of_block, evidence)
        vehicle_count = (evidence_by_vehicle > 0).sum()
        # A resample may draw no departure at all. Its value is then NaN, and is left out.
        with np.errstate(divide="ignore", invalid="ignore"):
            as_driven = each_block_once(len(evidence))
            value = float(statistic(as_driven)[0])
            if vehicle_count < FEWEST_GROUPS or not np.isfinite(value):
                return Spread(value, np.nan, np.nan)
            values_by_vehicle = statistic(self._weights_by_vehicle)
            values_by_block = statistic(self._weights_by_block)

        # For n vehicles, this is n - 1. A vehicle with little evidence counts as less than one:
        # three that hold 13, 1 and 1 departures are hardly better than the first alone.
        freedom = degrees_of_freedom(evidence_by_vehicle)
        # A bootstrap understates the variance. The cure is the factor n / (n - 1), as for any
        # sample variance, and that equals 1 + 1 / freedom.
        error_by_vehicle = _finite_deviation(values_by_vehicle) * np.sqrt(1 + 1 / freedom)
        error_by_block = _finite_deviation(values_by_block)
        return Spread(value, max(error_by_vehicle, error_by_block), t_quantile(freedom))

    def share(self, hits: Floats, departures: Floats) -> Estimate:
        """Return the share of the `departures` that are `hits`. Both are counts for each block.

        The interval is never narrower than the exact binomial one.
        """

        def hit_share(weights: Floats) -> Floats:
            return (weights @ hits) / (weights @ departures)

        share, error, quantile = self.spread(hit_share, departures)
        if np.isnan(error):
            return Estimate(share)
        exact = exact_share(hits.sum(), departures.sum())
        if error <= _NO_SPREAD:
            return exact
        # The share ± 2 errors could reach beyond 0 or 1. Wilson's formula gives an interval that
        # cannot, but it takes a count of independent departures. For a share p of n of them,
        # error² = p (1 - p) / n. Solving for n gives the count that matches our error.
        effective_count = share * (1 - share) / error**2
        resampled = wilson(share, effective_count, quantile)
        return exact.spanning(resampled)  # from the lower of the low ends to the higher high end

    def rate(self, events: Floats, exposure: Floats) -> Estimate:
        """Return the `events` per unit of `exposure`, such as hours. Both are given for each block.

        The interval is never narrower than the exact Poisson one, so that seeing no event is not
        taken as proof that none occurs.
        """

        def log_rate(weights: Floats) -> Floats:
            return np.log((weights @ events + HALF_AN_EVENT) / (weights @ exposure))

        exact = exact_rate(events.sum(), exposure.sum())
        rate = float(exact.value)
        spread = self.spread(log_rate, exposure)
        if np.isnan(spread.standard_error):
            return Estimate(rate)
        # A step down or up in the logarithm is a factor on the rate.
        half_width = spread.quantile * spread.standard_error
        factor_down, factor_up = np.exp([-half_width, half_width])
        return exact.spanning(Estimate(rate, rate * factor_down, rate * factor_up))

    def quotient(self, top: Floats, bottom: Floats) -> Estimate:
        """Return the total of `top` over that of `bottom`, such as a mean error.

        Both are given for each block, and neither total may be 0.
        """

        def log_quotient(weights: Floats) -> Floats:
            return np.log((weights @ top) / (weights @ bottom))

        return from_logarithm(self.spread(log_quotient, bottom).interval())

    def median(self, values: Floats, blocks: Integers) -> Estimate:
        """Return the median of the `values`, such as leads. `blocks` has the block of each."""
        if len(values) == 0:
            return Estimate(np.nan)
        # Only the spread comes from the resamples, so many values may be rounded to fewer levels.
        levels = np.unique(values)
        if len(levels) > MAX_LEVELS:
            levels = np.unique(np.quantile(values, np.linspace(0, 1, MAX_LEVELS), method="lower"))
        level_of_value = np.searchsorted(levels, values, side="right") - 1
        shape = (len(self._vehicle_of_block), len(levels))
        counts = sparse.csr_array((np.ones(len(values)), (blocks, level_of_value)), shape)

        def weighted_median(weights: Floats) -> Floats:
            # The levels 0.4, 0.7 and 0.9 with the weights 1, 0 and 3 have the running totals 1, 1
            # and 4. Half of 4 is first reached at 0.9, which is the median of that resample.
            running_totals = (weights @ counts).cumsum(axis=1)
            totals = running_totals[:, -1]
            has_reached_half = running_totals >= totals[:, np.newaxis] / 2
            medians = levels[has_reached_half.argmax(axis=1)]
            return np.where(totals > 0, medians, np.nan)

        values_per_block = np.bincount(blocks, minlength=len(self._vehicle_of_block))
        spread = self.spread(weighted_median, values_per_block.astype(float))
        # Of an even number of values, the usual median is the mean of the middle two.
        return spread._replace(value=float(np.median(values))).interval()


def each_block_once(block_count: int) -> Floats:
    """Return the weights of the driving as it was: one row of `block_count` ones."""
    return np.ones((1, block_count))


def _finite_deviation(values: Floats) -> float:
    """Return the standard deviation of those values that are finite."""
    return float(values[np.isfinite(values)].std())
