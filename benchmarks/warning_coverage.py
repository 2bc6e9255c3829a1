"""Counts how often the 95% intervals of warnings hold the true value, on synthetic fleets.

    uv run python benchmarks/warning_coverage.py

The fleets are judged as the workflow judges them. A system weighs its signals as the other folds
suggest, and one set of such scores then gives each fold its threshold. The truth is what the
system that is stored, made from the whole fleet, would do on all vehicles there are.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from lane_departure.core.arrays import Floats, Integers
from lane_departure.core.estimates import Estimate
from lane_departure.warning.differences import ratio_at_equal_timeliness
from lane_departure.warning.uncertainty import Resampler, Tally

REPEATS = 1000
TARGET = 0.6  # the share of departures to warn of
FOLDS = 6
NO_FOLD = -1  # To hold this fold out is to use the whole fleet.
VEHICLE_COUNTS = (6, 20, 70)
MILEAGE_SPREADS = {"Uneven": 0.7, "Very uneven": 1.5}
"""The standard deviation of the logarithm of the vehicles' mileage."""
SHARES = np.linspace(0, 1, 41)
"""Each threshold is set to warn of one of these shares of the departures."""
TARGET_COLUMN = round(TARGET * (len(SHARES) - 1))

# How far each of three signals lies higher before a departure than at a near miss. The model may
# weigh all; the rule has only the first.
SIGNAL_GAPS = np.array([1.2, 0.6, 0.0])
RULE_WEIGHTS = np.array([1.0, 0.0, 0.0])
# Standard deviations between vehicles: of each signal, and of the logarithm of their weaving.
SIGNAL_SPREAD = 0.25
WEAVING_SPREAD = 0.5
DEPARTURES_PER_MINUTE = 0.7
NEAR_MISSES_PER_MINUTE = 6.0
POPULATION_SIZE = 1e9  # the departures, and the driving, of all vehicles there are


@dataclass(frozen=True)
class Events:
    """A fleet's departures, or its near misses. Each array has a row for each event."""

    minutes: Integers
    """The minute of the fleet's driving in which the event falls."""
    folds: Integers
    signals: Floats
    """There is a column for each of the three signals."""


class Fleet(NamedTuple):
    """The driving of a few synthetic vehicles."""

    vehicles: Integers
    """The vehicle of each minute of driving."""
    departures: Events
    near_misses: Events


def draw_fleet(rng: np.random.Generator, vehicle_count: int, mileage_spread: float) -> Fleet:
    """Return a random fleet of `vehicle_count` vehicles, whose mileage has `mileage_spread`."""
    minutes_driven = np.ceil(rng.lognormal(1.8, mileage_spread, vehicle_count)).astype(int)
    # Vehicles that drive for 2, 1 and 3 minutes give 0, 0, 1, 2, 2, 2.
    vehicles = np.repeat(np.arange(vehicle_count), minutes_driven)
    weaving = np.exp(rng.normal(0, WEAVING_SPREAD, vehicle_count))[vehicles]

    def draw_events(per_minute: float, mean_signals: Floats) -> Events:
        minutes = np.repeat(np.arange(len(vehicles)), rng.poisson(per_minute * weaving))
        event_vehicles = vehicles[minutes]
        vehicle_means = rng.normal(mean_signals, SIGNAL_SPREAD, (vehicle_count, len(mean_signals)))
        means = vehicle_means[event_vehicles]
        return Events(minutes, event_vehicles % FOLDS, means + rng.normal(size=means.shape))

    departures = draw_events(DEPARTURES_PER_MINUTE, SIGNAL_GAPS)
    near_misses = draw_events(NEAR_MISSES_PER_MINUTE, np.zeros_like(SIGNAL_GAPS))
    return Fleet(vehicles, departures, near_misses)


def learn_weights(fleet: Fleet, held_out: int) -> Floats:
    """Return the signals' weights as learnt without the fold `held_out`, scaled to length 1."""
    departures = fleet.departures.signals[fleet.departures.folds != held_out]
    near_misses = fleet.near_misses.signals[fleet.near_misses.folds != held_out]
    departure_means = departures.sum(axis=0) / max(len(departures), 1)  # There may be none.
    weights = departure_means - near_misses.mean(axis=0)
    return np.asarray(weights / np.linalg.norm(weights))


def thresholds_for(departure_scores: Floats) -> Floats:
    """Return for each of `SHARES` the threshold that so many of `departure_scores` reach."""
    if not len(departure_scores):
        return np.zeros(len(SHARES))
    return np.asarray(np.quantile(departure_scores, 1 - SHARES, method="lower"))


def judge(fleet: Fleet, weights: Floats) -> tuple[Tally, Floats]:
    """Return a system's tally by minute, and its stored threshold for each of `SHARES`.

    `weights` has a row for each fold, by which the events of that fold are scored.
    """
    departures = fleet.departures
    near_misses = fleet.near_misses
    minute_count = len(fleet.vehicles)
    departure_scores = (departures.signals * weights[departures.folds]).sum(axis=1)
    near_miss_scores = (near_misses.signals * weights[near_misses.folds]).sum(axis=1)
    fold_thresholds = np.array(
        [thresholds_for(departure_scores[departures.folds != fold]) for fold in range(FOLDS)]
    )

    def count_alarms(events: Events, scores: Floats) -> Floats:
        """Return how many events reach each threshold (column) in each minute (row)."""
        counts = np.zeros((minute_count, len(SHARES)))
        np.add.at(counts, events.minutes, scores[:, None] >= fold_thresholds[events.folds])
        return counts

    false_alarms = count_alarms(near_misses, near_miss_scores)
    tally = Tally(
        departures=np.bincount(departures.minutes, minlength=minute_count).astype(float),
        hours=np.ones(minute_count),
        kilometres=np.ones(minute_count),
        timely=count_alarms(departures, departure_scores),
        false_alarms=false_alarms,
        unverifiable=np.zeros_like(false_alarms),
    )
    return tally, thresholds_for(departure_scores)


def on_all_vehicles(weights: Floats, thresholds: Floats) -> Tally:
    """Return the tally, in one row, that `weights` and `thresholds` give on all vehicles."""
    size = np.array([POPULATION_SIZE])
    score_spread = np.hypot(1, SIGNAL_SPREAD)
    timely_share = ndtr((weights @ SIGNAL_GAPS - thresholds[None]) / score_spread)
    alarmed_near_misses = ndtr(-thresholds[None] / score_spread)
    mean_weaving = np.exp(WEAVING_SPREAD**2 / 2)
    false_alarm_rate = NEAR_MISSES_PER_MINUTE * mean_weaving * alarmed_near_misses
    return Tally(
        departures=size,
        hours=size,
        kilometres=size,
        timely=size * timely_share,
        false_alarms=size * false_alarm_rate,
        unverifiable=np.zeros_like(false_alarm_rate),
    )


def true_ratio(weights: Floats) -> float:
    """Return the false alarms of a model with `weights` over the rule's, on all vehicles."""
    thresholds = np.linspace(5, -5, 201)
    model = on_all_vehicles(weights, thresholds)
    rule = on_all_vehicles(RULE_WEIGHTS, thresholds)
    _, ratio = ratio_at_equal_timeliness(Resampler(np.zeros(1, int), 0), model, rule, TARGET)
    return ratio.value


def covers(estimate: Estimate, truth: float) -> float:
    """Return 1 if the estimate's interval holds `truth`, 0 if not, and NaN if it has none."""
    if np.isnan(estimate.low):
        return np.nan
    return float(estimate.low <= truth <= estimate.high)


def check_intervals(rng: np.random.Generator, fleet: Fleet) -> dict[str, float]:
    """Return for each of a fleet's three intervals whether it holds the truth, as `covers` does."""
    fold_weights = np.array([learn_weights(fleet, fold) for fold in range(FOLDS)])
    model, stored_thresholds = judge(fleet, fold_weights)
    rule, _ = judge(fleet, np.tile(RULE_WEIGHTS, (FOLDS, 1)))

    resampler = Resampler(fleet.vehicles, int(rng.integers(2**31)))
    timely_share = resampler.share(model.timely[:, TARGET_COLUMN], model.departures)
    false_alarm_rate = resampler.rate(model.false_alarms[:, TARGET_COLUMN], model.hours)
    _, ratio = ratio_at_equal_timeliness(resampler, model, rule, TARGET)

    stored_weights = learn_weights(fleet, NO_FOLD)
    truth = on_all_vehicles(stored_weights, stored_thresholds)
    true_share = truth.timely[0, TARGET_COLUMN] / POPULATION_SIZE
    true_rate = truth.false_alarms[0, TARGET_COLUMN] / POPULATION_SIZE
    return {
        "Timely share": covers(timely_share, true_share),
        "False alarm rate": covers(false_alarm_rate, true_rate),
        "Ratio": covers(ratio, true_ratio(stored_weights)),
    }


def main() -> None:
    """Print a Markdown table of the coverage, with a row for each kind of fleet."""
    rng = np.random.default_rng(0)
    print("| Vehicles | Mileage | Timely share | False alarm rate | Ratio | Without a ratio |")
    print("|--:|---|--:|--:|--:|--:|")
    for mileage, mileage_spread in MILEAGE_SPREADS.items():
        for vehicle_count in VEHICLE_COUNTS:
            checks = []
            for _ in range(REPEATS):
                fleet = draw_fleet(rng, vehicle_count, mileage_spread)
                checks.append(check_intervals(rng, fleet))
            held = pd.DataFrame(checks)
            without_ratio = held["Ratio"].isna().mean()
            cells = " | ".join(f"{share:.1%}" for share in (*held.mean(), without_ratio))
            print(f"| {vehicle_count} | {mileage} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
