"""95% intervals for warnings. One driver's events are related, so whole vehicles are resampled.

A few vehicles can agree by luck. So minutes of driving are resampled too, the larger of the two
standard errors counts, and Student's quantile allows for how few vehicles hold the departures.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaincinv, gammaincinv

from lane_departure.core.arrays import Floats, Integers
from lane_departure.core.estimates import Estimate
from lane_departure.core.intervals import t_quantile, wilson
from lane_departure.core.resampling import (
    FEWEST_GROUPS,
    MAX_UNITS,
    RESAMPLES,
    degrees_of_freedom,
    resample_groups,
)
from lane_departure.warning.curves import read_at, shares_around

FEWEST_DEPARTURES = 10  # for a comparison at equal timeliness
# Near the highest share that a system reaches, each further point costs any number of alarms.
# Comparisons stay this far below it, or they would flatter whichever system reaches further.
_FLAT_END = 0.05
_SPREAD = np.array([0, -1, 1])


@dataclass(frozen=True)
class Tally:
    """A row for each block of driving. The last three have a column for each threshold."""

    departures: Floats
    hours: Floats
    kilometres: Floats
    timely: Floats
    false_alarms: Floats
    unverifiable: Floats


def blocks_of(tracks: pd.DataFrame) -> tuple[Integers, Integers]:
    """For each frame its block, and for each block its vehicle. Minutes are bundled if need be."""
    vehicles, distinct = pd.factorize(tracks["vehicle"])
    minutes = tracks.groupby(["drive", tracks["time"] // 60], sort=False).ngroup().to_numpy()
    per_vehicle = max(1, MAX_UNITS // len(distinct))
    keys, blocks = np.unique(vehicles * per_vehicle + minutes % per_vehicle, return_inverse=True)
    return blocks, keys // per_vehicle


def exact_share(count: float, total: float) -> Estimate:
    """The binomial interval, which takes the events to be independent."""
    if not total:
        return Estimate(np.nan)
    rest = total - count
    low = betaincinv(count, rest + 1, 0.025) if count else 0.0
    return Estimate(count / total, low, betaincinv(count + 1, rest, 0.975) if rest else 1.0)


def exact_rate(count: float, exposure: float) -> Estimate:
    """The Poisson interval, likewise."""
    if not exposure:
        return Estimate(np.nan)
    low = gammaincinv(count, 0.025) if count else 0.0
    return Estimate(count / exposure, low / exposure, gammaincinv(count + 1, 0.975) / exposure)


class Resampler:
    def __init__(self, vehicles: Integers, seed: int) -> None:
        """Given the vehicle of each block."""
        rng = np.random.default_rng(seed)
        (codes, distinct) = pd.factorize(vehicles)
        self._vehicles = codes
        self._by_vehicle = resample_groups(len(distinct), RESAMPLES, rng)[:, codes]
        self._by_block = resample_groups(len(codes), RESAMPLES, rng)

    def _value_and_standard_error(
        self, statistic: Callable[[Floats], Floats], evidence: Floats
    ) -> tuple[float, float, float]:
        """The value, standard error and quantile; the last two are NaN on too few vehicles."""
        held = np.bincount(self._vehicles, evidence)
        with np.errstate(divide="ignore", invalid="ignore"):
            value = float(statistic(np.ones((1, len(evidence))))[0])
            if (held > 0).sum() < FEWEST_GROUPS or not np.isfinite(value):
                return value, np.nan, np.nan
            draws = [statistic(weights) for weights in (self._by_vehicle, self._by_block)]
        by_vehicle, by_block = (draw[np.isfinite(draw)].std() for draw in draws)
        freedom = degrees_of_freedom(held)
        return value, max(by_vehicle * np.sqrt(1 + 1 / freedom), by_block), t_quantile(freedom)

    def share(self, hits: Floats, departures: Floats) -> Estimate:
        """Of the departures. Never narrower than the exact binomial interval."""
        value, error, quantile = self._value_and_standard_error(
            lambda w: (w @ hits) / (w @ departures), departures
        )
        if np.isnan(error):
            return Estimate(value)
        exact = exact_share(hits.sum(), departures.sum())
        return (
            exact.spanning(wilson(value, value * (1 - value) / error**2, quantile))
            if error > 1e-12
            else exact
        )

    def rate(self, events: Floats, exposure: Floats) -> Estimate:
        """Never narrower than the exact Poisson interval, so that none seen is not called none."""
        count = events.sum()
        total = exposure.sum()
        _, error, quantile = self._value_and_standard_error(
            lambda w: np.log((w @ events + 0.5) / (w @ exposure)), exposure
        )
        value = float(count / total) if total else np.nan
        if np.isnan(error):
            return Estimate(value)
        return exact_rate(count, total).spanning(
            Estimate(value, *value * np.exp([-quantile * error, quantile * error]))
        )

    def quotient(self, top: Floats, bottom: Floats) -> Estimate:
        """Of two totals that are never zero."""
        value, error, quantile = self._value_and_standard_error(
            lambda w: np.log((w @ top) / (w @ bottom)), bottom
        )
        return Estimate(float(np.exp(value)), *np.exp(value + quantile * error * np.array([-1, 1])))

    def median(self, values: Floats, blocks: Integers) -> Estimate:
        if not len(values):
            return Estimate(np.nan)
        order = np.argsort(values)

        def median(weights: Floats) -> Floats:
            passed = weights[:, blocks[order]].cumsum(axis=1)
            middle = values[order][(passed >= passed[:, -1:] / 2).argmax(axis=1)]
            return np.where(passed[:, -1] > 0, middle, np.nan)

        _, error, quantile = self._value_and_standard_error(
            median, np.bincount(blocks, minlength=len(self._vehicles)).astype(float)
        )
        value = float(np.median(values))
        return Estimate(value, value - quantile * error, value + quantile * error)

    def ratio(self, one: Tally, other: Tally, target: float) -> tuple[float, Estimate]:
        """The share at which they are compared, and the one's false alarms over the other's there.

        Both thresholds are read anew in every resample. A logged system has just one, so the
        comparison is then at its share; otherwise it is around the target.
        """
        departures = one.departures

        def read(weights: Floats) -> tuple[Floats, Floats]:
            total = (weights @ departures)[:, None]
            curves = [(weights @ t.timely / total, weights @ t.false_alarms) for t in (one, other)]
            fixed = [timely for timely, _ in curves if timely.shape[1] == 1]
            reach = np.minimum(*(timely.max(axis=1, keepdims=True) for timely, _ in curves))
            shares = fixed[0] if fixed else np.minimum(shares_around(target), reach - _FLAT_END)
            # Half an alarm more on each side keeps the ratio finite.
            top, bottom = (read_at(*curve, shares).mean(axis=1) + 0.5 for curve in curves)
            return shares.mean(axis=1), np.where(
                shares.max(axis=1) > 0, np.log(top / bottom), np.nan
            )

        if not departures.any():
            return np.nan, Estimate(np.nan)
        share = float(read(np.ones((1, len(departures))))[0][0])
        value, error, quantile = self._value_and_standard_error(
            lambda weights: read(weights)[1], departures
        )
        if departures.sum() < FEWEST_DEPARTURES or np.isnan(error):
            return share, Estimate(float(np.exp(value)))
        # Where the two never disagree, one more alarm on either side could still turn up.
        error = max(
            error, 1 / (1 + min(tally.false_alarms.sum(axis=0).mean() for tally in (one, other)))
        )
        return share, Estimate(*np.exp(value + quantile * error * _SPREAD))

    def rate_ratio(self, one: Tally, other: Tally, paired: bool) -> Estimate:
        """Of the false alarms per km, each system at its own threshold."""

        def log_rate(tally: Tally) -> Callable[[Floats], Floats]:
            return lambda w: np.log((w @ tally.false_alarms[:, 0] + 0.5) / (w @ tally.kilometres))

        counts = [tally.false_alarms.sum() + 1 for tally in (one, other)]
        # Paired, the systems share their alarms in part; unpaired, each count has Poisson's error.
        least = [1 / min(counts)] if paired else [count**-0.5 for count in counts]
        sides = [(log_rate(tally), tally.kilometres) for tally in (one, other)]
        return Estimate(*np.exp(self._difference(sides, least, paired)))

    def timely_difference(self, one: Tally, other: Tally, paired: bool) -> Estimate:
        """Of the timely shares, each system at its own threshold."""

        def share(tally: Tally) -> Callable[[Floats], Floats]:
            return lambda w: (w @ tally.timely[:, 0]) / (w @ tally.departures)

        counts = np.array([tally.departures.sum() + 2 for tally in (one, other)])
        shares = np.array([tally.timely.sum() + 1 for tally in (one, other)]) / counts
        least = [2 / counts[0]] if paired else list(np.sqrt(shares * (1 - shares) / counts))
        sides = [(share(tally), tally.departures) for tally in (one, other)]
        value, low, high = self._difference(sides, least, paired)
        return Estimate(value, float(np.maximum(low, -1)), float(np.minimum(high, 1)))

    def _difference(
        self,
        sides: list[tuple[Callable[[Floats], Floats], Floats]],
        least_errors: list[float],
        paired: bool,
    ) -> Floats:
        """The first statistic less the second, and its interval. Each comes with its evidence.

        If `paired`, both are from the same driving and the difference has one least error.
        Otherwise each has its own.
        """
        (first, evidence), (second, others) = sides
        if paired:
            reaches = [self._value_and_standard_error(lambda w: first(w) - second(w), evidence)]
        else:
            reaches = [
                self._value_and_standard_error(first, evidence),
                self._value_and_standard_error(lambda w: -second(w), others),
            ]
        values, errors, quantiles = np.array(reaches).T
        reach = np.linalg.norm(quantiles * np.maximum(errors, least_errors))
        return np.array([values.sum(), values.sum() - reach, values.sum() + reach])
