"""Estimators that score from stored numbers, where scikit-learn's own cannot be given them.

Its trees and support vector machines keep their state in private forms that change between
releases. These need only arithmetic, so they score alike under every release.
"""

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics.pairwise import pairwise_kernels

from lane_departure.core.arrays import Floats, Integers
from lane_departure.stored.fitted_numbers import LEAF
from lane_departure.stored.number_files import Numbers


def leaf_values(tree: Numbers, columns: Floats) -> Floats:
    """Returns the value of the leaf that each row reaches. `columns` has a row for each feature."""
    leaves = np.empty(columns.shape[1], dtype=np.int64)
    waiting = [(0, np.arange(columns.shape[1]))]
    while waiting:
        node, rows = waiting.pop()
        if tree["feature"][node] == LEAF:
            leaves[rows] = node
            continue
        values = columns[tree["feature"][node]].take(rows)
        threshold = tree["threshold"][node]
        goes_left = ~(values > threshold) if tree["missing_left"][node] else values <= threshold
        for child, goes in ((tree["left"][node], goes_left), (tree["right"][node], ~goes_left)):
            if child <= node:  # The walk through a damaged tree might never end.
                raise ValueError("A node of the tree comes before its parent.")
            if len(reaching := rows.compress(goes)):
                waiting.append((child, reaching))
    return np.asarray(tree["value"])[leaves]


def boosted_margins(numbers: Numbers, values: Floats) -> Floats:
    """Returns the baseline plus the sum of the trees, with a column for each list of trees."""
    columns = np.ascontiguousarray(values.T, dtype=np.float64)
    margins = np.tile(numbers["baseline"], (len(values), 1))
    for place, trees in enumerate(numbers["trees"]):
        for tree in trees:
            margins[:, place] += leaf_values(tree, columns)
    return margins


class StoredClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __init__(self, numbers: Numbers) -> None:
        self.numbers = numbers

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, values: Floats, targets: Integers) -> None:
        raise TypeError("A stored model cannot be fitted again. Use `fitted.recipe`.")

    @property
    def classes_(self) -> Any:
        return self.numbers["classes"]

    def predict(self, values: Floats) -> Any:
        has_margins = hasattr(self, "decision_function")
        scores = self.decision_function(values) if has_margins else self.predict_proba(values)
        return self.classes_[scores.argmax(axis=1) if scores.ndim > 1 else (scores > 0) * 1]


class KernelMachine(StoredClassifier):
    def decision_function(self, values: Floats) -> Floats:
        numbers = self.numbers
        kernel = numbers["kernel"]
        if kernel["metric"] not in ("linear", "poly", "rbf"):
            raise ValueError("The kernel is unknown.")
        options = {key: kernel.get(key) for key in ("metric", "gamma", "coef0", "degree")}
        likeness = pairwise_kernels(values, numbers["vectors"], filter_params=True, **options)
        return _flat_if_single(likeness @ numbers["weights"] + numbers["intercepts"])


class VotingTrees(StoredClassifier):
    """One decision tree, or a forest of them."""

    def predict_proba(self, values: Floats) -> Floats:
        # scikit-learn's trees round each value to single precision before they compare it.
        columns = np.ascontiguousarray(values.T, dtype=np.float32).astype(np.float64)
        trees = self.numbers["trees"]
        return np.asarray(sum(leaf_values(tree, columns) for tree in trees) / len(trees))


class BoostedTrees(StoredClassifier):
    def decision_function(self, values: Floats) -> Floats:
        return _flat_if_single(boosted_margins(self.numbers, values))

    def predict_proba(self, values: Floats) -> Floats:
        margins = boosted_margins(self.numbers, values)
        if margins.shape[1] == 1:
            margins = np.column_stack([np.zeros(len(margins)), margins])
        return np.asarray(softmax(margins, axis=1))


def _flat_if_single(margins: Floats) -> Floats:
    """For two classes, scikit-learn gives one margin for each row."""
    return margins[:, 0] if margins.shape[1] == 1 else margins


STORED_CLASSIFIERS = {
    "kernel": KernelMachine,
    "voting_trees": VotingTrees,
    "boosting": BoostedTrees,
}
