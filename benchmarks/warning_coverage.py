"""How often the 95% intervals of warnings hold the true value, on synthetic fleets.

uv run python benchmarks/warning_coverage.py
"""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from lane_departure.core.arrays import Floats, Integers
from lane_departure.core.estimates import Estimate
from lane_departure.warning.uncertainty import Resampler, Tally

REPEATS, FLEETS, TARGET = 1000, (6, 20, 70), 0.6
THRESHOLDS = np.linspace(2.5, -2.5, 26)
OWN = 13  # the threshold at which a system is run


def draw(rng: np.random.Generator, count: int) -> tuple[Integers, Floats, list[Tally]]:
    """For each minute of driving: its vehicle, its departures, and two systems' counts.

    Vehicles differ in how long they drive, how often they depart or come close, and how well each
    system suits them. Both systems see the same events, and agree on them in part.
    """
    minutes = np.ceil(rng.lognormal(np.log(6), 0.7, count)).astype(int)
    vehicles = np.repeat(np.arange(count), minutes)
    weaving = rng.normal(0, 0.5, count)[vehicles]
    departures, close = (rng.poisson(rate * np.exp(weaving)) for rate in (0.7, 6))

    def reached(events: Integers, levels: tuple[float, float]) -> list[np.ndarray]:
        minute = np.repeat(np.arange(len(vehicles)), events)
        common, counts = rng.normal(0, 0.8, len(minute)), []
        for level in levels:
            suits = rng.normal(level, 0.25, count)[vehicles[minute]]
            hits = (common + suits + rng.normal(0, 0.5, len(minute)))[:, None] >= THRESHOLDS
            counts.append(
                1.0 * np.column_stack([np.bincount(minute, h, len(vehicles)) for h in hits.T])
            )
        return counts

    tallies = map(Tally, reached(departures, (0.2, 0.2)), reached(close, (-1.2, -1.0)))
    return vehicles, departures.astype(float), list(tallies)


def truth() -> dict[str, float]:
    spread = np.sqrt(0.8**2 + 0.25**2 + 0.5**2)
    timely, first, second = (ndtr((level - THRESHOLDS) / spread) for level in (0.2, -1.2, -1.0))
    one, other = (Tally(1e9 * timely[None], 1e9 * each[None]) for each in (first, second))
    _, ratio = Resampler(np.zeros(1, int), np.array([1e9]), 0).ratio(one, other, TARGET)
    rate = 6 * np.exp(0.5**2 / 2) * first[OWN]
    return {"timely share": timely[OWN], "false alarm rate": rate, "ratio": ratio.value}


def intervals(rng: np.random.Generator, count: int, seed: int) -> dict[str, Estimate]:
    vehicles, departures, (one, other) = draw(rng, count)
    resampler = Resampler(vehicles, departures, seed)
    return {
        "timely share": resampler.share(one.timely[:, OWN]),
        "false alarm rate": resampler.rate(one.false_alarms[:, OWN], np.ones(len(vehicles))),
        "ratio": resampler.ratio(one, other, TARGET)[1],
    }


if __name__ == "__main__":
    true, rng = truth(), np.random.default_rng(0)
    print("| Vehicles | " + " | ".join(true) + " | Without a ratio |\n|--:|" + "--:|" * 4)
    for count in FLEETS:
        found = [intervals(rng, count, seed) for seed in range(REPEATS)]
        held = pd.DataFrame(
            {
                n: np.nan if np.isnan(low) else float(low <= true[n] <= high)
                for n, (_, low, high) in each.items()
            }
            for each in found
        )
        shares = [*held.mean(), held["ratio"].isna().mean()]
        print(f"| {count} | " + " | ".join(f"{share:.1%}" for share in shares) + " |", flush=True)
