"""Asks about a clock, a recording's key or near copies, if they would change the result.

Each is judged by its effect: what a simple model scores when it may remember rows, against what it
scores when they are kept from it. Nothing here decides a column's role.
"""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Labels, Mask
from lane_departure.core.errors import InputError
from lane_departure.core.metrics import auc
from lane_departure.inputs.column_names import name_says
from lane_departure.inputs.columns import FEW_VALUES
from lane_departure.inputs.grouping import Grouping, can_split
from lane_departure.inputs.series import runs_one_way

LEAST_LEAK = 0.18
"""A leak is asked about only if it adds more than this to the AUC."""
CLUSTER_COUNTS = (40, 15)  # A long drive spans several of many clusters, so fewer are tried too.
_CHANCE_AUC = 0.5
# A label comes in long runs if it changes at most this share as often as a shuffled one.
_LONG_RUN_CHANGES = 0.15
_LEAST_ROWS_PER_TRIP = 3  # on average
_LEAST_ROWS_PER_CLUSTER = 10  # on average

# The simple models, and how much of a large table they are given.
_FOLDS = 10
_NEIGHBOURS = 5
_BINS = 6
_MOST_QUADRATIC_FEATURES = 8
_MOST_FEATURES = 30
_MOST_ROWS = 20_000
_MOST_ROWS_SCORED = 2_000
_MOST_ROWS_FOR_CENTRES = 2_000


def refuse_giveaways(file: str, features: pd.DataFrame, labels: Labels, groups: Integers) -> None:
    """Raise `InputError` if a feature gives the label away, as an event's note or as a clock.

    Args:
        file: The file's name, for messages.
        features: The features, with the rows in the order of the file.
        labels: Each row's class, 0 or 1.
        groups: The number of each row's group.
    """
    _refuse_event_notes(file, features, labels)
    _refuse_clocks(file, features, labels, groups)


def _refuse_event_notes(file: str, features: pd.DataFrame, labels: Labels) -> None:
    """Raise `InputError` if a column of texts is filled in exactly the rows of one class."""
    for name, column in features.select_dtypes("category").items():
        is_filled = column != ""
        if (is_filled == labels).all() or (~is_filled == labels).all():
            raise InputError("error.event_note", file=file, column=name).proposing(ignore=[name])


def _refuse_clocks(file: str, features: pd.DataFrame, labels: Labels, groups: Integers) -> None:
    """Raise `InputError` if a column that only rises or falls predicts a label with long runs."""
    label_changes = np.diff(labels) != 0
    shuffled_change_rate = 2 * labels.var()
    if label_changes.mean() > _LONG_RUN_CHANGES * shuffled_change_rate:
        return
    numbers = features.select_dtypes("number")
    thinned = slice(None, None, 1 + len(labels) // _MOST_ROWS)
    clocks = []
    for name in _one_way_columns(numbers, label_changes):
        models = _SimpleModels(numbers[[name]][thinned], labels[thinned])
        if models.best_auc(groups[thinned]) > _CHANCE_AUC + LEAST_LEAK:
            clocks.append(str(name))
    if not clocks:
        return
    error = InputError("error.clocks", file=file, columns=clocks, listed=",".join(clocks))
    # A single such column whose values repeat is likely to number the trips.
    clock = clocks[0]
    if len(clocks) == 1 and numbers[clock].nunique() <= len(labels) / _LEAST_ROWS_PER_TRIP:
        raise error.proposing(group=clock)
    raise error.proposing(ignore=clocks)


def _one_way_columns(numbers: pd.DataFrame, label_changes: Mask) -> list[str]:
    """Return the columns with many values that only rise or only fall through the whole table.

    `label_changes` says for each row but the first whether its label differs from the one before.
    """
    has_many_values = numbers.nunique() > FEW_VALUES
    steps = numbers.loc[:, has_many_values].ffill().diff().iloc[1:]
    # A table may be sorted by its label and then by a measurement. That is no clock, and it starts
    # afresh with the second class: 1, 5, 9, 2, 6 goes up, but steps by -7 where the label changes.
    direction = np.sign(steps).sum()
    step_at_change = steps[label_changes].sum()
    starts_afresh = (label_changes.sum() == 1) & (step_at_change * direction < 0)
    return list(steps.columns[runs_one_way(steps) & ~starts_afresh])


def refuse_memorisation(
    file: str,
    features: pd.DataFrame,
    labels: Labels,
    grouping: Grouping,
    keys: dict[str, Integers],
    periods: list[Integers],
    folds: int,
) -> None:
    """Raise `InputError` if, with this grouping, a model could score by remembering rows.

    Args:
        file: The file's name, for messages.
        features: The features, with one row for each label.
        labels: Each row's class, 0 or 1.
        keys: For each column that may name recordings, a number for each row's value.
        periods: For each time column, the tenth of its rows (0 to 9) in which each row lies.
        folds: The number of folds that any other grouping would have to fill.
    """
    sample_size = min(len(labels), _MOST_ROWS)
    sample = np.random.default_rng(0).choice(len(labels), sample_size, replace=False)
    numbers = features.select_dtypes("number").iloc[sample]
    labels = labels[sample]
    present_groups = grouping.groups[sample]
    models = _SimpleModels(numbers, labels)
    neighbours_auc = models.neighbours_auc(present_groups)
    margin = _leak_margin(labels)

    # A recording's key tells the label for the values that are known, but not for new ones.
    for name, all_codes in keys.items():
        codes = all_codes[sample]
        is_usable = can_split(codes, labels, folds)
        lookup_auc = models.lookup_auc(codes, present_groups)
        if lookup_auc < _CHANCE_AUC + margin:
            continue
        if not is_usable and not name_says(name, "vehicle", "drive"):
            continue
        # A model can look the key up only if it is a feature.
        memory_auc = max(neighbours_auc, lookup_auc if name in features else 0)
        fair_auc = models.best_auc(codes)
        if memory_auc - fair_auc > margin:
            if not is_usable:
                raise InputError("error.few_evident_groups", column=name, needed=folds + 1)
            error = InputError(
                "error.key", file=file, column=name, memory=memory_auc, fair=fair_auc
            )
            raise error.proposing(group=name)

    # Near copies tell the label, but not once all similar rows are held out together.
    if neighbours_auc < _CHANCE_AUC + margin or grouping.kind == "blocks":
        return
    for cluster_count, groups in _groups_of_similar_rows(numbers, periods, sample):
        if not can_split(groups, labels, folds):
            continue  # A class that lies in one corner cannot be learnt without that corner.
        fair_auc = models.best_auc(groups, enough=neighbours_auc - margin)
        if neighbours_auc - fair_auc > margin:
            error = InputError("error.near_copies", file=file, memory=neighbours_auc, fair=fair_auc)
            raise error.proposing(clusters=cluster_count)


def _leak_margin(labels: Labels) -> float:
    """Return by how much an AUC must change to show a leak.

    Where one class is small, chance alone moves an AUC by up to about three standard errors.
    With n rows in that class, a standard error is about 1 / √(12 n).
    """
    smaller_class = np.bincount(labels, minlength=2).min().clip(1)
    by_chance: float = 3 / np.sqrt(12 * smaller_class)
    return max(LEAST_LEAK, by_chance)


def _groups_of_similar_rows(
    numbers: pd.DataFrame, periods: list[Integers], sample: Integers
) -> Iterator[tuple[int, Integers]]:
    """Yield ways to group the sampled rows: the `clusters` to propose, and each row's group."""
    for count in CLUSTER_COUNTS:
        yield count, clusters(numbers, count)
    for tenths in periods:
        yield CLUSTER_COUNTS[-1], tenths[sample]


def clusters(features: pd.DataFrame, count: int) -> Integers:
    """Return each row's cluster, found by k-means on the numeric columns of `features`.

    There are up to `count` clusters, and at most one for every ten rows.
    """
    from scipy.cluster.vq import kmeans2, vq  # slow to import

    points = _z_scores(features.select_dtypes("number"))
    sample = points[:: 1 + len(points) // _MOST_ROWS_FOR_CENTRES]
    count = max(1, min(count, len(points) // _LEAST_ROWS_PER_CLUSTER))
    with warnings.catch_warnings(action="ignore"):  # A cluster may end up empty.
        centres, _ = kmeans2(sample, count, minit="++", rng=0)
    nearest_centres, _ = vq(points, centres)
    return np.asarray(nearest_centres, dtype=np.int64)


class _SimpleModels:
    """Quick models of one table, each of which gives its AUC under cross-validation.

    Every method takes `groups`, the number of each row's group. Whole groups are held out.
    """

    def __init__(self, numbers: pd.DataFrame, labels: Labels) -> None:
        self.points = _z_scores(numbers)
        self.labels = labels
        # Random rows of each class are scored: all that it has, up to half of the limit.
        shuffled = pd.Series(np.random.default_rng(0).permutation(len(labels)))
        rank_in_class = shuffled.groupby(labels).rank()
        self.is_scored = (rank_in_class <= _MOST_ROWS_SCORED / 2).to_numpy()

    def neighbours_auc(self, groups: Integers) -> float:
        """Return the AUC of the share of positives among each row's nearest neighbours."""
        from scipy.spatial import KDTree  # slow to import

        scores = np.zeros(len(self.labels))
        if self.points.size:
            for training, held_out in self._folds(groups):
                tree = KDTree(self.points[training])
                _, nearest = tree.query(self.points[held_out], _NEIGHBOURS)
                scores[held_out] = self.labels[training][nearest].mean(axis=1)
        return self._auc(scores)

    def lookup_auc(self, codes: Integers, groups: Integers) -> float:
        """Return the AUC of the share of positives among the other rows with the same code."""
        scores = np.zeros(len(self.labels))
        for training, held_out in self._folds(groups):
            shares = pd.Series(self.labels[training]).groupby(codes[training]).mean()
            scores[held_out] = shares.reindex(codes[held_out], fill_value=self.labels.mean())
        return self._auc(scores)

    def best_auc(self, groups: Integers, enough: float = 1) -> float:
        """Return the best AUC of a straight line, a quadratic, step functions and the neighbours.

        The models are tried in that order, until one of them reaches the AUC `enough`.
        """
        best = _CHANCE_AUC
        for terms in (self.points, _quadratic_terms(self.points), _step_terms(self.points)):
            best = max(best, self._regression_auc(terms, groups))
            if best >= enough:
                return best
        return max(best, self.neighbours_auc(groups))

    def _regression_auc(self, terms: Floats | Mask, groups: Integers) -> float:
        """Return the AUC of a weighted ridge regression of the label on the columns of `terms`.

        With the terms X, the weights W and the labels y, its coefficients b solve
        (XᵀWX + I) b = XᵀWy.
        """
        design: Floats = np.column_stack([terms, np.ones(len(terms))])
        scores = np.zeros(len(self.labels))
        for training, held_out in self._folds(groups):
            labels = self.labels[training]
            # The classes count equally, or each fold's scores would shift with its base rate.
            class_weights = len(labels) / np.bincount(labels)
            weighted = design[training].T * class_weights[labels]
            products = weighted @ design[training] + np.eye(design.shape[1])
            coefficients = np.linalg.solve(products, weighted @ labels)
            scores[held_out] = design[held_out] @ coefficients
        return self._auc(scores)

    def _folds(self, groups: Integers) -> Iterator[tuple[Mask, Mask]]:
        """Yield for each fold the rows to learn from, and the held-out rows to score."""
        codes, distinct = pd.factorize(groups)
        fold_of_group = np.random.default_rng(0).permutation(len(distinct)) % _FOLDS
        fold_of_row = fold_of_group[codes]
        for fold in range(_FOLDS):
            training = fold_of_row != fold
            if training.sum() >= _NEIGHBOURS:
                yield training, ~training & self.is_scored

    def _auc(self, scores: Floats) -> float:
        return auc(self.labels[self.is_scored], scores[self.is_scored])


def _quadratic_terms(points: Floats) -> Floats:
    """Return the features, and the product of each pair among the first few of them."""
    # Two features give the pairs (0, 0), (0, 1) and (1, 1).
    first, second = np.triu_indices(min(points.shape[1], _MOST_QUADRATIC_FEATURES))
    return np.hstack([points, points[:, first] * points[:, second]])


def _step_terms(points: Floats) -> Mask:
    """Return a column for each feature and each of its quantiles: whether a row lies above that."""
    inner_quantiles = np.linspace(0, 1, _BINS + 1)[1:-1]
    cuts = np.quantile(points, inner_quantiles, axis=0)
    is_above: Mask = points[:, None] > cuts  # by row, quantile and feature
    return is_above.reshape(len(points), -1)


def _z_scores(numbers: pd.DataFrame) -> Floats:
    """Return the first features as z-scores, with 0 for a gap."""
    numbers = numbers.iloc[:, :_MOST_FEATURES]
    return ((numbers - numbers.mean()) / numbers.std()).fillna(0).to_numpy(np.float64)
