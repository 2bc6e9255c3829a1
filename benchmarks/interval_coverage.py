"""How often the 95% intervals hold the true value, on synthetic scores whose truth is known.

uv run python benchmarks/interval_coverage.py
"""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from lane_departure.core.arrays import Integers, Labels, Scores
from lane_departure.core.intervals import scored_with_intervals
from lane_departure.core.metrics import METRICS, all_metrics
from lane_departure.core.resampling import Bootstrap

REPEATS = 500
# Groups, rows in each, share of departures, distance between the classes, spread between groups.
CASES = {
    "60 rows, AUC 0.86": (60, 1, 0.5, 1.5, 0.0),
    "60 rows, AUC 0.99": (60, 1, 0.5, 3.3, 0.0),
    "1,000 rows, 3% departures": (1000, 1, 0.03, 2.0, 0.0),
    "20 groups of 100, 5% departures": (20, 100, 0.05, 2.0, 0.5),
    "6 groups of 100, 20% departures": (6, 100, 0.2, 2.0, 0.5),
}


def draw(
    rng: np.random.Generator, count: int, size: int, share: float, distance: float, spread: float
) -> tuple[Labels, Scores, Integers]:
    """Groups differ in how often they depart, in their level of score and in how well it works."""
    groups = np.repeat(np.arange(count), size)
    rate, level, quality = rng.normal(0, spread, (3, count))[:, groups]
    labels = (rng.random(len(groups)) < expit(logit(share) + rate)).astype(np.int64)
    signal = labels * (distance + quality) + level + rng.normal(size=len(groups))
    return labels, expit(logit(share) + distance * (signal - distance / 2)).round(3), groups


def coverage(case: tuple[int, int, float, float, float]) -> "pd.Series[float]":
    rng = np.random.default_rng(0)
    threshold = max(case[2], 0.25)
    truth = all_metrics(*draw(rng, 4_000_000 // case[1], *case[1:])[:2], threshold)
    held = []
    for seed in range(REPEATS):
        labels, scores, groups = draw(rng, *case)
        bootstrap = Bootstrap(labels, groups, seed)
        found = scored_with_intervals(
            bootstrap, scores, threshold, bootstrap.metrics(scores, threshold)
        )
        held.append({name: low <= truth[name] <= high for name, (_, low, high) in found.items()})
    return pd.DataFrame(held).mean()


if __name__ == "__main__":
    print("| Test set | " + " | ".join(METRICS) + " |\n|---|" + "--:|" * len(METRICS))
    for name, case in CASES.items():
        shares = coverage(case)
        print(f"| {name} | " + " | ".join(f"{shares[m]:.1%}" for m in METRICS) + " |", flush=True)
