"""Computes what the paper's appendix does, faults included. Nothing outside `paper` may use this.

The order of floating-point operations in the tree matters: it decides which of two equally good
splits wins, and with that the importances.

`values` is a table with a row for each sample and a column for each feature, and `labels` holds 0
or 1 for each row. The z-scores and logistic regression also take a stack of tables: values of the
shape (200, 140, 6), with labels of the shape (200, 140), are 200 separate tables of 140 rows.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from lane_departure.core.arrays import Floats, Labels, Scores

GRADIENT_STEPS = 4000
LEARNING_RATE = 0.1
MAX_DEPTH = 3
MIN_SPLIT_ROWS = 12
BINS = 5
DEFAULT_THRESHOLD = 0.5

# Axes are counted from the end, so that they are the same in one table and in a stack of tables.
_ROW_AXIS = -2
_FEATURE_AXIS = -1


def own_zscores(values: Floats) -> Floats:
    """Return the z-scores of `values`, by the mean and standard deviation of these very rows.

    That is a fault of the paper: rows to be scored should be standardised as the training rows are.
    """
    row_count = values.shape[_ROW_AXIS]
    # The last row of the running sums is the total, added in row order as the appendix does. `sum`
    # may add in another order, and the z-scores of a constant column are nothing but rounding.
    means = values.cumsum(axis=_ROW_AXIS)[..., -1:, :] / row_count
    centred = values - means
    variances = (centred**2).sum(axis=_ROW_AXIS, keepdims=True) / row_count
    deviations = np.sqrt(variances)
    return np.asarray(centred / np.where(deviations > 0, deviations, 1))


def _sigmoid(log_odds: Floats) -> Floats:
    # This is three times as fast as SciPy's, which counts at 4,000 steps.
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-log_odds)))


def _design_matrix(values: Floats) -> Floats:
    """Return the z-scores with a last column of ones, whose weight is the intercept."""
    ones = np.ones((*values.shape[:_FEATURE_AXIS], 1))
    return np.concatenate([own_zscores(values), ones], axis=_FEATURE_AXIS)


def fit_logistic(values: Floats, labels: Labels) -> Floats:
    """Return the weights of a logistic regression of `labels` on `values`, the intercept last.

    They are found by full-batch gradient descent from zero. A stack of tables is fitted at once,
    and gives a row of weights for each table.
    """
    row_count = labels.shape[-1]
    # This has a row for each weight and a column for each sample.
    transposed = np.ascontiguousarray(_design_matrix(values).swapaxes(_FEATURE_AXIS, _ROW_AXIS))
    weights = np.zeros(transposed.shape[:-1])
    for _ in range(GRADIENT_STEPS):
        errors = _sigmoid(np.vecmat(weights, transposed)) - labels
        weights -= LEARNING_RATE * np.matvec(transposed, errors) / row_count
    return weights


def logistic_scores(values: Floats, weights: Floats) -> Scores:
    """Return the score of each row of `values`, by the `weights` that `fit_logistic` gave."""
    return _sigmoid(np.matvec(_design_matrix(values), weights))


def gini(positives: Floats | float, rows: Floats | float) -> Floats:
    """Return the Gini impurity of a number of `rows`, of which `positives` have the label 1."""
    share = np.divide(positives, rows)
    return np.asarray(1 - share * share - (1 - share) * (1 - share))


@dataclass(frozen=True)
class Node:
    """A node of the paper's decision tree, with all that lies below it. A leaf has no children."""

    share: float
    """The share of positives among the training rows that reach this node."""
    feature: int = 0
    """The position of the column that is cut."""
    at_most: float = 0
    """A row goes to the first child if its value is at most this, and else to the second."""
    gain: float = 0
    """The fall in impurity, times the rows that reach this node."""
    children: tuple["Node", ...] = ()

    def scores(self, values: Floats) -> Scores:
        """Return for each row of `values` the share of positives in the leaf that it reaches."""
        if not self.children:
            return np.full(len(values), self.share)
        low_child, high_child = self.children
        goes_low = values[:, self.feature] <= self.at_most
        return np.where(goes_low, low_child.scores(values), high_child.scores(values))

    def gains(self, feature_count: int) -> Floats:
        """Return for each of `feature_count` features the gain of its cuts, here and below."""
        totals = np.zeros(feature_count)
        totals[self.feature] = self.gain
        for child in self.children:
            totals += child.gains(feature_count)
        return totals


class _Cut(NamedTuple):
    """One way to divide a node's rows in two."""

    feature: int
    at_most: float
    impurity: float
    """The Gini impurity of the two sides, each weighted by its share of the rows."""


def grow_tree(values: Floats, labels: Labels, depth: int = 0) -> Node:
    """Return the paper's tree for `values` and `labels`, the rows that reach a node at `depth`."""
    rows = len(labels)
    positives = int(labels.sum())
    leaf = Node(share=positives / rows)
    is_pure = positives in (0, rows)
    if depth == MAX_DEPTH or is_pure or rows < MIN_SPLIT_ROWS:
        return leaf

    candidates = [_best_cut(values, labels, feature) for feature in range(values.shape[1])]
    cuts = [cut for cut in candidates if cut is not None]
    if not cuts:
        return leaf
    best = min(cuts, key=lambda cut: cut.impurity)  # The first feature wins a tie.

    goes_low = values[:, best.feature] <= best.at_most
    low_child = grow_tree(values[goes_low], labels[goes_low], depth + 1)
    high_child = grow_tree(values[~goes_low], labels[~goes_low], depth + 1)
    gain = (float(gini(positives, rows)) - best.impurity) * rows
    return Node(leaf.share, best.feature, best.at_most, gain, (low_child, high_child))


def _best_cut(values: Floats, labels: Labels, feature: int) -> _Cut | None:
    """Return a feature's cut of least impurity, or None if it has none. The lowest wins a tie."""
    column = values[:, feature]
    distinct = np.unique(column)
    midpoints = (distinct[:-1] + distinct[1:]) / 2
    # Rounding can put a midpoint on the largest value, which would leave no row above it.
    midpoints = midpoints[midpoints < distinct[-1]]
    if not len(midpoints):
        return None

    # The sorted values 1, 1, 3, 5 with the labels 0, 1, 1, 0 have the midpoints 2 and 4. Below
    # those lie 2 and 3 rows, of which 1 and 2 are positive.
    order = np.argsort(column, kind="stable")
    rows_below = np.searchsorted(column[order], midpoints, side="right").astype(float)
    positives_so_far = np.cumsum(labels[order])
    positives_below = positives_so_far[rows_below.astype(int) - 1]

    rows = len(column)
    rows_above = rows - rows_below
    positives_above = labels.sum() - positives_below
    impurity_below = gini(positives_below, rows_below) * rows_below / rows
    impurity_above = gini(positives_above, rows_above) * rows_above / rows
    impurities = impurity_below + impurity_above
    best = impurities.argmin()
    return _Cut(feature, at_most=float(midpoints[best]), impurity=float(impurities[best]))


def information(column: Floats, labels: Labels) -> float:
    """Return what the paper calls the mutual information of one feature's `column` and `labels`.

    It has two faults: Gini impurity stands in for the labels' entropy, and bins are equally wide.
    """
    low = column.min()
    high = column.max()
    # Values from 0 to 10 have the inner edges 2, 4, 6, 8. So 0, 2 and 10 fall into bins 0, 1 and 4.
    inner_edges = low + (high - low) * np.arange(1, BINS) / BINS
    bins = np.searchsorted(inner_edges, column, side="right")
    # `counts` has a row for each bin and a column for each label.
    counts = np.bincount(2 * bins + labels, minlength=2 * BINS).reshape(BINS, 2)
    bin_sizes = counts.sum(axis=1, keepdims=True)
    shares_in_bin = counts / np.maximum(bin_sizes, 1)
    conditional_entropy = -xlogy(counts, shares_in_bin).sum() / len(labels)
    impurity = gini(labels.sum(), len(labels))
    return max(float(impurity - conditional_entropy), 0.0)


def second_moments(values: Floats) -> Floats:
    """Return the covariances of the z-scores of `values`. Their eigenvalues are the paper's PCA."""
    zscores = own_zscores(values)
    return np.asarray(zscores.T @ zscores / len(zscores))
