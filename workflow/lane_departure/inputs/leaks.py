"""Asks about a clock, a recording's key or near copies, if they would change the result.

Each is judged by its effect: what a simple model scores when it may remember rows, against what it
scores when they are kept from it. Nothing here decides a column's role.
"""

import warnings
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Labels
from lane_departure.core.errors import InputError
from lane_departure.core.metrics import auc
from lane_departure.inputs.column_names import name_says
from lane_departure.inputs.columns import FEW_VALUES
from lane_departure.inputs.grouping import Grouping, can_split
from lane_departure.inputs.series import runs_one_way

LEAK = 0.18  # in AUC
CLUSTERS = (40, 15)  # A long drive spans several of many clusters, so fewer are tried too.
_FOLDS = 10
_NEIGHBOURS = 5
_BINS = 6
_MULTIPLIED = 8
_ROWS = 20_000
_ROWS_SCORED = 2_000
_FEATURES = 30


def refuse_giveaways(file: str, features: pd.DataFrame, labels: Labels, groups: Integers) -> None:
    """A note that is made for one class alone, or a clock where the label comes in long runs."""
    for name, column in features.select_dtypes("category").items():
        if ((column != "") == labels).all() or ((column == "") == labels).all():
            raise InputError("error.event_note", file=file, column=name).proposing(ignore=[name])
    changes = np.diff(labels) != 0
    if changes.mean() > 0.15 * 2 * labels.var():  # which is how often a shuffled label changes
        return
    numbers = features.select_dtypes("number")
    steps = numbers.loc[:, numbers.nunique() > FEW_VALUES].ffill().diff().iloc[1:]
    # Sorted by the label and then by a measurement, that starts afresh with the second class.
    starts_afresh = (changes.sum() == 1) & (steps[changes].sum() * np.sign(steps).sum() < 0)
    thin = slice(None, None, 1 + len(labels) // _ROWS)
    clocks = [
        str(name)
        for name in steps.columns[runs_one_way(steps) & ~starts_afresh]
        if _Memory(numbers[[name]][thin], labels[thin]).best_without(groups[thin]) > 0.5 + LEAK
    ]
    if clocks:
        where = {"file": file, "columns": clocks, "listed": ",".join(clocks)}
        error = InputError("error.clocks", **where)
        counts_trips = len(clocks) == 1 and numbers[clocks[0]].nunique() <= len(labels) / 3
        raise error.proposing(group=clocks[0]) if counts_trips else error.proposing(ignore=clocks)


def refuse_memory(
    file: str,
    features: pd.DataFrame,
    labels: Labels,
    grouping: Grouping,
    keys: dict[str, Integers],
    periods: list[Integers],
    folds: int,
) -> None:
    """Stops if the label can be had from memory.

    `keys` are the columns that may name recordings, and `periods` the tenths of each time column.
    """
    sample = np.random.default_rng(0).choice(len(labels), min(len(labels), _ROWS), replace=False)
    numbers = features.select_dtypes("number").iloc[sample]
    labels = labels[sample]
    memory = _Memory(numbers, labels)
    now = grouping.groups[sample]
    by_neighbours = memory.neighbours(now)
    # Chance alone moves an AUC by about this much, where one class is small.
    leak = max(LEAK, 3 / np.sqrt(12 * np.bincount(labels, minlength=2).min().clip(1)))
    for name, codes in ((name, codes[sample]) for name, codes in keys.items()):
        is_usable = can_split(codes, labels, folds)
        by_name = memory.lookup(codes, now)
        if by_name < 0.5 + leak or not (is_usable or name_says(name, "vehicle", "drive")):
            continue
        scores = {"memory": max(by_neighbours, by_name if name in features else 0)}
        scores["fair"] = memory.best_without(codes)
        if scores["memory"] - scores["fair"] > leak:
            if not is_usable:
                raise InputError("error.few_evident_groups", column=name, needed=folds + 1)
            raise InputError("error.key", file=file, column=name, **scores).proposing(group=name)
    if by_neighbours < 0.5 + leak or grouping.kind == "blocks":
        return
    by_time = ((CLUSTERS[-1], tenths[sample]) for tenths in periods)
    for count, groups in chain(((n, clusters(numbers, n)) for n in CLUSTERS), by_time):
        if not can_split(groups, labels, folds):
            continue  # A class that lies in one corner cannot be learnt without that corner.
        if by_neighbours - (fair := memory.best_without(groups, by_neighbours - leak)) > leak:
            error = InputError("error.near_copies", file=file, memory=by_neighbours, fair=fair)
            raise error.proposing(clusters=count)


def clusters(features: pd.DataFrame, count: int) -> Integers:
    """Each row's cluster by k-means on its numbers. There is at most one for every ten rows."""
    from scipy.cluster.vq import kmeans2, vq  # slow to import

    points = _z_scores(features.select_dtypes("number"))
    sample = points[:: 1 + len(points) // _ROWS_SCORED]
    with warnings.catch_warnings(action="ignore"):  # A cluster may end up empty.
        centres, _ = kmeans2(sample, max(1, min(count, len(points) // 10)), minit="++", rng=0)
    return np.asarray(vq(points, centres)[0], dtype=np.int64)


class _Memory:
    """Simple models' AUC, with whole groups held out."""

    def __init__(self, numbers: pd.DataFrame, labels: Labels) -> None:
        self.points = _z_scores(numbers)
        self.labels = labels
        # As many of each class as there are, up to half of those scored.
        places = np.random.default_rng(0).permutation(len(labels))
        self.scored = (pd.Series(places).groupby(labels).rank() <= _ROWS_SCORED / 2).to_numpy()

    def neighbours(self, groups: Integers) -> float:
        from scipy.spatial import KDTree  # slow to import

        scores = np.zeros(len(self.labels))
        for known, asked in self._folds(groups) if self.points.size else ():
            _, nearest = KDTree(self.points[known]).query(self.points[asked], _NEIGHBOURS)
            scores[asked] = self.labels[known][nearest].mean(axis=1)
        return self._auc(scores)

    def lookup(self, codes: Integers, groups: Integers) -> float:
        """Of the share of positives among the other rows with the same value."""
        scores = np.zeros(len(self.labels))
        for known, asked in self._folds(groups):
            shares = pd.Series(self.labels[known]).groupby(codes[known]).mean()
            scores[asked] = shares.reindex(codes[asked], fill_value=self.labels.mean())
        return self._auc(scores)

    def best_without(self, groups: Integers, enough: float = 1) -> float:
        """Of a straight line, a quadratic, a step function of each feature, and the neighbours."""
        cuts = np.quantile(self.points, np.linspace(0, 1, _BINS + 1)[1:-1], axis=0)
        steps = (self.points[:, None] > cuts).reshape(len(self.points), -1)
        one, other = np.triu_indices(min(self.points.shape[1], _MULTIPLIED))
        quadratic = np.hstack([self.points, self.points[:, one] * self.points[:, other]])
        found = [0.5]
        for columns in (self.points, quadratic, steps):
            terms = np.column_stack([columns, np.ones(len(columns))])
            scores = np.zeros(len(self.labels))
            for known, asked in self._folds(groups):
                # The classes count equally, or each fold's scores would shift with its base rate.
                known_labels = self.labels[known]
                weighted = (
                    terms[known].T * (len(known_labels) / np.bincount(known_labels))[known_labels]
                )
                products = weighted @ terms[known] + np.eye(terms.shape[1])
                scores[asked] = terms[asked] @ np.linalg.solve(products, weighted @ known_labels)
            found.append(self._auc(scores))
            if max(found) >= enough:
                return max(found)
        return max(*found, self.neighbours(groups))

    def _folds(self, groups: Integers) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        codes, distinct = pd.factorize(groups)
        folds = np.random.default_rng(0).permutation(len(distinct))[codes] % _FOLDS
        for fold in range(_FOLDS):
            if (folds != fold).sum() >= _NEIGHBOURS:
                yield folds != fold, (folds == fold) & self.scored

    def _auc(self, scores: Floats) -> float:
        return auc(self.labels[self.scored], scores[self.scored])


def _z_scores(numbers: pd.DataFrame) -> Floats:
    numbers = numbers.iloc[:, :_FEATURES]
    return ((numbers - numbers.mean()) / numbers.std()).fillna(0).to_numpy(np.float64)
