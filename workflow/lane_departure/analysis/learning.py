"""Learning curves: how each tuned model scores as its training rows grow."""

from itertools import product

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Labels
from lane_departure.core.metrics import ranking_of_rows
from lane_departure.core.progress import progress
from lane_departure.core.rows import Rows, weights_back
from lane_departure.modelling.models import Estimator
from lane_departure.modelling.pipelines import PreparedRows, Recipe, raw_scores

MAX_ROWS = 40_000  # The curve ends at this size.
SCORED_ROWS = 800  # Each fit is scored on a sample of this size.
STEPS = 6

# The first size has at least so many rows, and so many of the rarer class, if the table allows it.
_FEWEST_ROWS = 20
_FEWEST_RARE_ROWS = 5
_ROWS_TO_FIT_AT_ALL = 4  # two of each class
# The last size is at most so many times the first. From the second factor on, sizes grow by ratio.
_WIDEST_SIZE_RATIO = 50
_GEOMETRIC_FROM_RATIO = 10


def growth_order(rows: Rows, rng: np.random.Generator) -> Integers:
    """Return the rows' positions in a random order, from whose start the curve takes its rows.

    Any start of that order is whole groups and holds both classes. Only the last group taken is
    cut, and two rows of each class come first whatever their group.
    """
    # Spreading each class evenly over the order keeps every start stratified. Four negatives get
    # the ranks 0.25, 0.5, 0.75 and 1 at random, and two positives 0.5 and 1.
    random_keys = pd.Series(rng.random(len(rows)))
    rank_in_class = random_keys.groupby(rows.labels).rank(pct=True).to_numpy()
    group_of_row, distinct_groups = pd.factorize(rows.groups)
    if len(distinct_groups) < len(rows):
        turn_of_group = rng.permutation(len(distinct_groups))
        # lexsort sorts by its last key first: by the group's turn, and within it by the rank.
        order = np.lexsort([rank_in_class, turn_of_group[group_of_row]])
    else:
        order = np.argsort(rank_in_class, kind="stable")

    labels_in_order = rows.labels[order]
    first_negatives = order[labels_in_order == 0][:2]
    first_positives = order[labels_in_order == 1][:2]
    first = np.concatenate([first_negatives, first_positives])
    rest = order[~np.isin(order, first)]
    return np.concatenate([first, rest])


def curve_sizes(training: Rows) -> list[int]:
    """Return the numbers of rows at which the curve is measured, smallest first."""
    # The last size must be there whichever fold is held out.
    largest_fold = int(np.bincount(training.folds).max())
    largest = min(MAX_ROWS, len(training) - largest_fold)
    positive_share = training.labels.mean()
    rare_share = min(positive_share, 1 - positive_share)
    wanted_start = max(_FEWEST_ROWS, _FEWEST_RARE_ROWS / rare_share, largest / _WIDEST_SIZE_RATIO)
    latest_start = max(_ROWS_TO_FIT_AT_ALL, largest / 2)
    smallest = min(wanted_start, latest_start)
    if largest < _GEOMETRIC_FROM_RATIO * smallest:
        sizes = np.linspace(smallest, largest, STEPS)
    else:
        sizes = np.geomspace(smallest, largest, STEPS)
    return sorted({round(size) for size in sizes})


def learning_curve(recipes: list[Recipe], training: Rows, seed: int) -> pd.DataFrame:
    """Return a row for each model, size, part and metric, with the mean and range over the folds.

    Each fold is scored by fits on rows of the other folds. That is the part `validation`; the part
    `train` scores the rows that were fitted.

    Args:
        recipes: The tuned recipe of each model.
        training: The training rows, with their folds.
        seed: Decides the order in which rows are added, and which rows are scored.
    """
    rng = np.random.default_rng(seed)
    folds = []
    for other_folds, in_fold in training.by_fold():
        order = growth_order(other_folds, rng)
        folds.append((other_folds.take(order[:MAX_ROWS]), training.take(in_fold)))

    records = []
    fits = product(folds, recipes, curve_sizes(training))
    for (ordered_rows, held_out), recipe, size in progress(fits):
        given_rows = ordered_rows.take(np.arange(size))
        fitted = PreparedRows.of(recipe.rows_to_fit(given_rows))
        pipeline = recipe.fit_prepared(fitted)
        parts = {"train": (fitted.rows, given_rows), "validation": (held_out, held_out)}
        for part, (rows, all_rows) in parts.items():
            for metric, value in _sampled_metrics(pipeline, rows, all_rows.labels, seed).items():
                records.append((recipe.model, size, part, metric, float(value)))

    keys = ["model", "size", "part", "metric"]
    by_fold = pd.DataFrame(records, columns=[*keys, "value"])
    values = by_fold.groupby(keys, sort=False)["value"]
    return values.agg(value="mean", low="min", high="max").reset_index()


def _sampled_metrics(
    pipeline: Estimator, rows: Rows, all_labels: Labels, seed: int
) -> dict[str, Floats]:
    """Return the AUC and the average precision of a fit, as estimated on a sample of the rows.

    The sample favours the rare class, and is weighted back to the balance of `all_labels`.
    """
    sample = rows.sample(SCORED_ROWS, seed, favour_rare=True)
    scores = raw_scores(pipeline, sample.values)
    return ranking_of_rows(sample.labels, scores, weights_back(sample.labels, all_labels))
