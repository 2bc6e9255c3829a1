"""How often the 95% intervals of warnings hold the true value, on synthetic fleets.

    uv run python benchmarks/warning_coverage.py

The fleets are judged as the workflow judges them. A system weighs its signals as the other folds
suggest, and one set of such scores then gives each fold its threshold. The truth is what the
system that is stored, made from the whole fleet, would do on all vehicles there are.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from lane_departure.core.arrays import Floats, Integers
from lane_departure.core.estimates import Estimate
from lane_departure.warning.differences import ratio_at_equal_timeliness
from lane_departure.warning.uncertainty import Resampler, Tally

REPEATS = 1000
TARGET = 0.6
FOLDS = 6
FLEETS = [(count, spread) for spread in (0.7, 1.5) for count in (6, 20, 70)]
"""Vehicles, and the standard deviation of the logarithm of their mileage."""
SHARES = np.linspace(0, 1, 41)
# How far each of three signals lies higher before a departure than at a near miss. The model may
# weigh all; the rule has only the first.
APART = np.array([1.2, 0.6, 0.0])
RULE = np.array([1.0, 0.0, 0.0])
SUITS, WEAVING = 0.25, 0.5  # how vehicles differ: in each signal, and in how often they weave
DEPARTURES, NEAR_MISSES = 0.7, 6.0  # a minute


@dataclass(frozen=True)
class Events:
    minutes: Integers
    folds: Integers
    signals: Floats


def draw(rng: np.random.Generator, count: int, spread: float) -> tuple[Integers, Events, Events]:
    """The vehicle of each minute of driving, the departures, and the near misses."""
    vehicles = np.repeat(np.arange(count), np.ceil(rng.lognormal(1.8, spread, count)).astype(int))
    weaving = np.exp(rng.normal(0, WEAVING, count))[vehicles]

    def events(rate: float, level: Floats) -> Events:
        minutes = np.repeat(np.arange(len(vehicles)), rng.poisson(rate * weaving))
        suits = rng.normal(level, SUITS, (count, len(level)))[vehicles[minutes]]
        return Events(minutes, vehicles[minutes] % FOLDS, suits + rng.normal(size=suits.shape))

    return vehicles, events(DEPARTURES, APART), events(NEAR_MISSES, 0 * APART)


def learnt(departures: Events, near: Events, held_out: int) -> Floats:
    means = [each.signals[each.folds != held_out] for each in (departures, near)]
    weights = means[0].sum(axis=0) / max(len(means[0]), 1) - means[1].mean(axis=0)
    return np.asarray(weights / np.linalg.norm(weights))


def judged(minutes: int, departures: Events, near: Events, weights: Floats) -> tuple[Tally, Floats]:
    """Given each fold's weights: the tally, and the stored thresholds, for each of the SHARES."""
    peaks, false = ((each.signals * weights[each.folds]).sum(axis=1) for each in (departures, near))
    levels = np.array(
        [
            np.quantile(np.append(own, 0) if not len(own) else own, 1 - SHARES, method="lower")
            for fold in (*range(FOLDS), -1)
            for own in [peaks[departures.folds != fold]]
        ]
    )

    def reached(events: Events, scores: Floats) -> Floats:
        counts = np.zeros((minutes, len(SHARES)))
        np.add.at(counts, events.minutes, scores[:, None] >= levels[events.folds])
        return counts

    count = np.bincount(departures.minutes, minlength=minutes).astype(float)
    ones = np.ones(minutes)
    alarms = reached(near, false)
    return Tally(count, ones, ones, reached(departures, peaks), alarms, 0 * alarms), levels[-1]


def on_all_vehicles(weights: Floats, thresholds: Floats) -> Tally:
    size = np.array([1e9])
    spread = np.hypot(1, SUITS)
    timely, false = (ndtr((level - thresholds[None]) / spread) for level in (weights @ APART, 0))
    rate = NEAR_MISSES * np.exp(WEAVING**2 / 2) * false
    return Tally(size, size, size, size * timely, size * rate, 0 * rate)


def holds_truth(rng: np.random.Generator, count: int, spread: float) -> dict[str, float]:
    vehicles, departures, near = draw(rng, count, spread)
    by_fold = np.array([learnt(departures, near, fold) for fold in range(FOLDS)])
    model, stored = judged(len(vehicles), departures, near, by_fold)
    rule, _ = judged(len(vehicles), departures, near, np.tile(RULE, (FOLDS, 1)))
    resampler = Resampler(vehicles, int(rng.integers(2**31)))
    own = round(TARGET * 40)

    weights = learnt(departures, near, -1)
    sweep = np.linspace(5, -5, 201)
    true = on_all_vehicles(weights, stored)
    curves = on_all_vehicles(weights, sweep), on_all_vehicles(RULE, sweep)
    found: dict[str, tuple[Estimate, float]] = {
        "Timely share": (
            resampler.share(model.timely[:, own], model.departures),
            true.timely[0, own] / 1e9,
        ),
        "False alarm rate": (
            resampler.rate(model.false_alarms[:, own], model.hours),
            true.false_alarms[0, own] / 1e9,
        ),
        "Ratio": (
            ratio_at_equal_timeliness(resampler, model, rule, TARGET).ratio,
            ratio_at_equal_timeliness(
                Resampler(np.zeros(1, int), 0), curves[0], curves[1], TARGET
            ).ratio.value,
        ),
    }
    return {
        name: np.nan if np.isnan(low) else float(low <= truth <= high)
        for name, ((_, low, high), truth) in found.items()
    }


if __name__ == "__main__":
    generator = np.random.default_rng(0)
    print("| Vehicles | Mileage | Timely share | False alarm rate | Ratio | Without a ratio |")
    print("|--:|---|--:|--:|--:|--:|")
    for size, unevenness in FLEETS:
        held = pd.DataFrame(holds_truth(generator, size, unevenness) for _ in range(REPEATS))
        shares = " | ".join(f"{each:.1%}" for each in (*held.mean(), held["Ratio"].isna().mean()))
        print(
            f"| {size} | {'Very uneven' if unevenness > 1 else 'Uneven'} | {shares} |", flush=True
        )
