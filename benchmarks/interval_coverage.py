"""Counts how often the 95% intervals hold the true value, on synthetic scores of known truth.

uv run python benchmarks/interval_coverage.py
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from lane_departure.core.arrays import Integers, Labels, Scores
from lane_departure.core.intervals import scored_with_intervals
from lane_departure.core.metrics import METRICS, all_metrics
from lane_departure.core.resampling import Bootstrap

REPEATS = 500
POPULATION_ROWS = 4_000_000  # so many that their metrics count as the true values


class Case(NamedTuple):
    """One kind of test set."""

    group_count: int
    group_size: int
    departure_share: float
    class_distance: float
    """How far apart the classes' signals lie, in standard deviations of the noise."""
    group_spread: float
    """The standard deviation of the ways in which groups differ."""


class Sample(NamedTuple):
    """A synthetic test set. Each array has one element for each row."""

    labels: Labels
    scores: Scores
    groups: Integers


CASES = {
    "60 rows, AUC 0.86": Case(60, 1, 0.5, 1.5, 0.0),
    "60 rows, AUC 0.99": Case(60, 1, 0.5, 3.3, 0.0),
    "1,000 rows, 3% departures": Case(1000, 1, 0.03, 2.0, 0.0),
    "20 groups of 100, 5% departures": Case(20, 100, 0.05, 2.0, 0.5),
    "6 groups of 100, 20% departures": Case(6, 100, 0.2, 2.0, 0.5),
}


def draw_sample(rng: np.random.Generator, case: Case) -> Sample:
    """Return a random test set.

    Groups differ in how often they depart, in their level of score and in how well it works.
    """
    groups = np.repeat(np.arange(case.group_count), case.group_size)
    group_effects = rng.normal(0, case.group_spread, (3, case.group_count))
    rate_shift, level_shift, distance_shift = group_effects[:, groups]

    prior_log_odds = logit(case.departure_share)
    departure_chances = expit(prior_log_odds + rate_shift)
    labels = (rng.random(len(groups)) < departure_chances).astype(np.int64)

    distance = case.class_distance
    signal = labels * (distance + distance_shift) + level_shift + rng.normal(size=len(groups))
    log_odds = prior_log_odds + distance * (signal - distance / 2)
    return Sample(labels, expit(log_odds).round(3), groups)


def coverage(case: Case) -> "pd.Series[float]":
    """Return for each metric the share of random test sets whose interval holds the true value."""
    rng = np.random.default_rng(0)
    threshold = max(case.departure_share, 0.25)
    population = draw_sample(rng, case._replace(group_count=POPULATION_ROWS // case.group_size))
    truth = all_metrics(population.labels, population.scores, threshold)
    held = []
    for seed in range(REPEATS):
        labels, scores, groups = draw_sample(rng, case)
        bootstrap = Bootstrap(labels, groups, seed)
        resampled = bootstrap.metrics(scores, threshold)
        estimates = scored_with_intervals(bootstrap, scores, threshold, resampled)
        held.append(
            {name: each.low <= truth[name] <= each.high for name, each in estimates.items()}
        )
    return pd.DataFrame(held).mean()


def main() -> None:
    """Print a Markdown table of the coverage, with a row for each case."""
    print(f"| Test set | {' | '.join(METRICS)} |")
    print("|---|" + "--:|" * len(METRICS))
    for name, case in CASES.items():
        shares = coverage(case)
        cells = " | ".join(f"{shares[metric]:.1%}" for metric in METRICS)
        print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
