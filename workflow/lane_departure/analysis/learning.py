"""Learning curves: how each tuned model scores as its training rows grow."""

from collections.abc import Iterator
from itertools import chain, product

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Integers
from lane_departure.core.metrics import ranking_of_rows
from lane_departure.core.progress import progress
from lane_departure.core.rows import Rows, weights_back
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

    records: dict[str, list[tuple[str, int, str, str, float]]] = {
        recipe.model: [] for recipe in recipes
    }
    for (ordered_rows, held_out), size in progress(product(folds, curve_sizes(training))):
        given_rows = ordered_rows.take(np.arange(size))
        # Models that are fitted on the same rows share a trial.
        trials: dict[bytes, _Trial] = {}
        for recipe in recipes:
            positions = recipe.positions_to_fit(given_rows)
            key = positions.tobytes()
            if key not in trials:
                trials[key] = _Trial(given_rows, positions, held_out, seed)
            for part, metric, value in trials[key].metrics(recipe):
                records[recipe.model].append((recipe.model, size, part, metric, value))

    keys = ["model", "size", "part", "metric"]
    by_fold = pd.DataFrame(chain.from_iterable(records.values()), columns=[*keys, "value"])
    values = by_fold.groupby(keys, sort=False)["value"]
    return values.agg(value="mean", low="min", high="max").reset_index()


class _Trial:
    """Some rows to fit on, and samples of them and of a held-out fold to score, all prepared.

    The samples favour the rare class, and are weighted back to the true balance of the classes.
    """

    def __init__(self, given: Rows, fitted_positions: Integers, held_out: Rows, seed: int) -> None:
        self._fitted = PreparedRows.of(given.take(fitted_positions))
        self._samples = {}
        parts = {"train": (self._fitted.rows, given), "validation": (held_out, held_out)}
        for part, (rows, all_rows) in parts.items():
            sample = rows.sample(SCORED_ROWS, seed, favour_rare=True)
            values = self._fitted.steps.transform(sample.values)
            class_weights = weights_back(sample.labels, all_rows.labels)
            self._samples[part] = (sample.labels, values, class_weights)

    def metrics(self, recipe: Recipe) -> Iterator[tuple[str, str, float]]:
        """Yield each part and metric, with the value that a fit of the `recipe` reaches."""
        last_step = recipe.fit_prepared(self._fitted)[-1:]
        for part, (labels, values, class_weights) in self._samples.items():
            scores = raw_scores(last_step, values)
            for metric, value in ranking_of_rows(labels, scores, class_weights).items():
                yield part, metric, float(value)
