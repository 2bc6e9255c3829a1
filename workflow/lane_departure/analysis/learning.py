"""Learning curves: how each tuned model scores as its training rows grow."""

from itertools import product

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers
from lane_departure.core.metrics import level_counts, ranking_metrics
from lane_departure.core.progress import progress
from lane_departure.core.rows import Rows
from lane_departure.modelling.models import Estimator
from lane_departure.modelling.pipelines import Recipe, raw_scores

MAX_ROWS = 40_000
SCORED_ROWS = 800
STEPS = 6


def growth_order(rows: Rows, rng: np.random.Generator) -> Integers:
    """Row positions such that any start of them is whole groups and holds both classes.

    Only the last group taken is cut, and two rows of each class come first whatever their group.
    """
    # Spreading each class evenly over the order keeps every start stratified.
    place = pd.Series(rng.random(len(rows))).groupby(rows.labels).rank(pct=True).to_numpy()
    codes, distinct = pd.factorize(rows.groups)
    order = np.argsort(place, kind="stable")
    if len(distinct) < len(rows):
        order = np.lexsort([place, rng.permutation(len(distinct))[codes]])
    first = np.concatenate([order[rows.labels[order] == label][:2] for label in (0, 1)])
    return np.concatenate([first, order[~np.isin(order, first)]])


def curve_sizes(training: Rows) -> list[int]:
    largest = min(MAX_ROWS, len(training) - int(np.bincount(training.folds).max()))
    rare_share = min(training.labels.mean(), 1 - training.labels.mean())
    smallest = min(max(20, 5 / rare_share, largest / 50), max(4, largest / 2))
    spacing = np.linspace if largest < 10 * smallest else np.geomspace
    return sorted({round(size) for size in spacing(smallest, largest, STEPS)})


def learning_curve(recipes: list[Recipe], training: Rows, seed: int) -> pd.DataFrame:
    """Mean and range over the folds. Each fold is scored by fits on rows of the other folds."""
    rng = np.random.default_rng(seed)
    folds = [
        (others.take(growth_order(others, rng)[:MAX_ROWS]), training.take(held))
        for others, held in training.by_fold()
    ]
    found = []
    for (pool, held), recipe, size in progress(product(folds, recipes, curve_sizes(training))):
        subset = pool.take(np.arange(size))
        pipeline = recipe.fit(subset)
        for part, rows in (("train", subset), ("validation", held)):
            for metric, value in _scored(pipeline, rows, seed).items():
                found.append((recipe.model, size, part, metric, float(value)))
    keys = ["model", "size", "part", "metric"]
    by_fold = pd.DataFrame(found, columns=[*keys, "value"]).groupby(keys, sort=False)["value"]
    return by_fold.agg(value="mean", low="min", high="max").reset_index()


def _scored(pipeline: Estimator, rows: Rows, seed: int) -> dict[str, Floats]:
    """On a sample that favours the rare class, weighted back to the true class balance."""
    sample = rows.sample(SCORED_ROWS, seed, favour_rare=True)
    _, positives, negatives = level_counts(sample.labels, raw_scores(pipeline, sample.values))
    weights = np.bincount(rows.labels) / np.bincount(sample.labels)
    return ranking_metrics(positives * weights[1], negatives * weights[0])
