"""Estimators that score from stored numbers, where scikit-learn's own cannot be given them.

Its trees and support vector machines keep their state in private forms that change between
releases. These need only arithmetic, so they score alike under every release.
"""

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics.pairwise import pairwise_kernels

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.stored.fitted_numbers import LEAF
from lane_departure.stored.number_files import Numbers

_MOST_NODES_OF_A_SMALL_TREE = 128  # The number of any node then fits into a byte.
# So many stay in the processor's cache.
_BOOSTED_ROWS_AT_ONCE = 30_000
_SIMILARITIES_AT_ONCE = 500_000


def leaf_values(tree: Numbers, columns: Floats) -> Floats:
    """Return the value of the leaf that each row reaches.

    Args:
        tree: For each node, its `feature`, `threshold`, children `left` and `right`, and `value`.
            `missing_left` says whether a row without a value goes left. Node 0 is the root.
        columns: The table transposed, so that `columns[i]` is feature i of all rows.
    """
    for side in ("left", "right"):
        for node, (feature, child) in enumerate(zip(tree["feature"], tree[side], strict=True)):
            if feature != LEAF and child <= node:  # A walk through a damaged tree might never end.
                raise ValueError("A node of the tree comes before its parent.")
    is_small = len(tree["feature"]) <= _MOST_NODES_OF_A_SMALL_TREE
    leaf_of_row = _leaves_from_below(tree, columns) if is_small else _leaves_by_walk(tree, columns)
    return np.asarray(tree["value"]).take(leaf_of_row, axis=0)


def _goes_right(tree: Numbers, node: int, values: Floats) -> Mask:
    """Return which of these `values` of the node's feature go to its right child."""
    threshold = tree["threshold"][node]
    # The two tests differ only for NaN, which fails every comparison.
    return np.asarray(values > threshold if tree["missing_left"][node] else ~(values <= threshold))


def _leaves_from_below(tree: Numbers, columns: Floats) -> Integers:
    """Return each row's leaf in a small tree, by putting every node's question to all rows.

    That asks more questions than a walk does, but it never has to pick rows out, which is slow.
    """
    # For each node, the leaf that each row would reach from it. Children come before parents here.
    leaves_from: dict[int, Any] = {}
    for node in reversed(range(len(tree["feature"]))):
        feature = tree["feature"][node]
        if feature == LEAF:
            leaves_from[node] = np.int8(node)
            continue
        left = leaves_from.pop(tree["left"][node])
        right = leaves_from.pop(tree["right"][node])
        goes_right = _goes_right(tree, node, columns[feature]).view(np.int8)
        leaves_from[node] = left + goes_right * (right - left)  # `np.where` is many times slower.
    return np.broadcast_to(leaves_from[0], columns.shape[1]).astype(np.int64)


def _leaves_by_walk(tree: Numbers, columns: Floats) -> Integers:
    """Return each row's leaf, by sending the rows down the tree from its root."""
    row_count = columns.shape[1]
    leaf_of_row = np.empty(row_count, dtype=np.int64)
    # Each entry is a node still to be visited, with the positions of the rows that reach it.
    to_visit = [(0, np.arange(row_count))]
    while to_visit:
        node, rows = to_visit.pop()
        feature = tree["feature"][node]
        if feature == LEAF:
            leaf_of_row[rows] = node
            continue
        goes_right = _goes_right(tree, node, columns[feature].take(rows))
        branches = [(tree["left"][node], ~goes_right), (tree["right"][node], goes_right)]
        for child, goes_there in branches:
            child_rows = rows.compress(goes_there)
            if len(child_rows):
                to_visit.append((child, child_rows))
    return leaf_of_row


def boosted_margins(numbers: Numbers, values: Floats) -> Floats:
    """Return a booster's baseline plus the sum of its trees, with a column for each list of trees.

    Args:
        numbers: The booster's `baseline` and `trees`. There is one list of trees for each class,
            or a single list for two classes or for a regression.
        values: The rows to score, with a column for each feature.
    """
    margins = np.tile(numbers["baseline"], (len(values), 1))
    for start in range(0, len(values), _BOOSTED_ROWS_AT_ONCE):
        chunk = slice(start, start + _BOOSTED_ROWS_AT_ONCE)
        columns = np.ascontiguousarray(values[chunk].T, dtype=np.float64)
        for i, trees in enumerate(numbers["trees"]):
            for tree in trees:
                margins[chunk, i] += leaf_values(tree, columns)
    return margins


class StoredClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier that scores from stored numbers, and passes for a fitted one in a pipeline.

    A subclass adds `decision_function`, `predict_proba` or both. Their `values` are prepared rows:
    scaled, filled and encoded.
    """

    def __init__(self, numbers: Numbers) -> None:
        self.numbers = numbers

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, values: Floats, targets: Integers) -> None:
        """Raise `TypeError` for any `values` and `targets`. A pipeline needs this method."""
        raise TypeError("A stored model cannot be fitted again. Use `fitted.recipe`.")

    @property
    def classes_(self) -> Any:
        """Return the classes that the fit saw, in the order of the columns of the scores."""
        return self.numbers["classes"]

    def predict(self, values: Floats) -> Any:
        """Return the class with the highest score for each row of `values`."""
        has_margins = hasattr(self, "decision_function")
        scores = self.decision_function(values) if has_margins else self.predict_proba(values)
        if scores.ndim > 1:
            return self.classes_[scores.argmax(axis=1)]
        # A single margin is that of the second class against the first.
        return self.classes_[np.where(scores > 0, 1, 0)]


class KernelMachine(StoredClassifier):
    """A support vector machine, exact or approximate."""

    def decision_function(self, values: Floats) -> Floats:
        """Return the margins of the rows in `values`, as weighted sums over the stored vectors."""
        numbers = self.numbers
        kernel = numbers["kernel"]
        if kernel["metric"] not in ("linear", "poly", "rbf"):
            raise ValueError("The kernel is unknown.")
        options = {key: kernel.get(key) for key in ("metric", "gamma", "coef0", "degree")}
        margins = np.tile(numbers["intercepts"], (len(values), 1))
        step = max(1, _SIMILARITIES_AT_ONCE // len(numbers["vectors"]))
        for start in range(0, len(values), step):
            chunk = slice(start, start + step)
            similarities = pairwise_kernels(
                values[chunk], numbers["vectors"], filter_params=True, **options
            )
            margins[chunk] += similarities @ numbers["weights"]
        return _flat_if_single(margins)


class VotingTrees(StoredClassifier):
    """One decision tree, or a forest of them."""

    def predict_proba(self, values: Floats) -> Floats:
        """Return the probability of each class for each row of `values`, as the trees' mean."""
        # scikit-learn's trees round each value to single precision before they compare it.
        columns = np.ascontiguousarray(values.T, dtype=np.float32).astype(np.float64)
        trees = self.numbers["trees"]
        total = sum(leaf_values(tree, columns) for tree in trees)
        return np.asarray(total / len(trees))


class BoostedTrees(StoredClassifier):
    """Gradient-boosted trees."""

    def decision_function(self, values: Floats) -> Floats:
        """Return the margins of the rows in `values`, on the scale of log-odds."""
        return _flat_if_single(boosted_margins(self.numbers, values))

    def predict_proba(self, values: Floats) -> Floats:
        """Return the probability of each class for each row of `values`."""
        margins = boosted_margins(self.numbers, values)
        if margins.shape[1] == 1:  # Of two classes, the first has the margin 0.
            margins = np.column_stack([np.zeros(len(margins)), margins])
        return np.asarray(softmax(margins, axis=1))


def _flat_if_single(margins: Floats) -> Floats:
    """Return a single column of margins as a flat array, as scikit-learn does for two classes."""
    return margins[:, 0] if margins.shape[1] == 1 else margins


# The keys are the values of `kind` in a model's stored numbers.
STORED_CLASSIFIERS = {
    "kernel": KernelMachine,
    "voting_trees": VotingTrees,
    "boosting": BoostedTrees,
}
