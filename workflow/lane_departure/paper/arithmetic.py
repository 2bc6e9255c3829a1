"""What the paper's appendix computes, faults included. Nothing outside `paper` may use this.

The order of floating-point operations in the tree matters: it decides which of two equally good
splits wins, and with that the importances.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from lane_departure.core.arrays import Floats, Labels, Scores

STEPS = 4000
RATE = 0.1
MAX_DEPTH = 3
MIN_SPLIT_ROWS = 12
BINS = 5


def own_zscores(values: Floats) -> Floats:
    """Fault: rows to be scored are standardised by their own mean, not the training mean."""
    count = values.shape[-2]
    # Summed in row order, as the appendix does: for a constant column, rounding is all there is.
    centred = values - values.cumsum(axis=-2)[..., -1:, :] / count
    spread = np.sqrt((centred**2).sum(axis=-2, keepdims=True) / count)
    return np.asarray(centred / np.where(spread > 0, spread, 1))


def _sigmoid(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):  # Three times as fast as scipy's, which counts at 4,000 steps.
        return np.asarray(1 / (1 + np.exp(-log_odds)))


def _with_intercept(values: Floats) -> Floats:
    return np.concatenate([own_zscores(values), np.ones((*values.shape[:-1], 1))], axis=-1)


def fit_logistic(values: Floats, labels: Labels) -> Floats:
    """Full-batch gradient descent from zero. Leading axes hold separate tables, fitted at once."""
    design = np.ascontiguousarray(_with_intercept(values).swapaxes(-1, -2))
    weights = np.zeros(design.shape[:-1])
    for _ in range(STEPS):
        errors = _sigmoid(np.vecmat(weights, design)) - labels
        weights -= RATE * np.matvec(design, errors) / labels.shape[-1]
    return weights


def logistic_scores(values: Floats, weights: Floats) -> Scores:
    return _sigmoid(np.matvec(_with_intercept(values), weights))


def gini(positives: Floats | float, rows: Floats | float) -> Floats:
    share = np.divide(positives, rows)
    return np.asarray(1 - share * share - (1 - share) * (1 - share))


@dataclass(frozen=True)
class Node:
    share: float
    feature: int = 0
    at_most: float = 0
    gain: float = 0
    """The fall in impurity, times the rows that reach this node."""
    children: tuple["Node", ...] = ()

    def scores(self, values: Floats) -> Scores:
        if not self.children:
            return np.full(len(values), self.share)
        low, high = (child.scores(values) for child in self.children)
        return np.where(values[:, self.feature] <= self.at_most, low, high)

    def gains(self, features: int) -> Floats:
        weights = self.gain * (np.arange(features) == self.feature)
        return np.asarray(sum((child.gains(features) for child in self.children), weights))


def grow_tree(values: Floats, labels: Labels, depth: int = 0) -> Node:
    rows = len(labels)
    positives = int(labels.sum())
    leaf = Node(positives / rows)
    if depth == MAX_DEPTH or positives in (0, rows) or rows < MIN_SPLIT_ROWS:
        return leaf
    cuts = [(*cut, j) for j, column in enumerate(values.T) if (cut := _best_cut(column, labels))]
    if not cuts:
        return leaf
    impurity, at_most, feature = min(cuts, key=lambda cut: cut[0])  # The first feature wins a tie.
    low = values[:, feature] <= at_most
    children = tuple(grow_tree(values[side], labels[side], depth + 1) for side in (low, ~low))
    gain = (float(gini(positives, rows)) - impurity) * rows
    return Node(leaf.share, feature, at_most, gain, children)


def _best_cut(column: Floats, labels: Labels) -> tuple[float, float] | None:
    """The lowest impurity after a cut of this column, and the lowest cut that reaches it."""
    order = np.argsort(column, kind="stable")
    distinct = np.unique(column)
    rows = len(column)
    cuts = (distinct[:-1] + distinct[1:]) / 2
    cuts = cuts[cuts < distinct[-1]]
    if not len(cuts):
        return None
    below = np.searchsorted(column[order], cuts, side="right").astype(float)
    hits = np.cumsum(labels[order])[below.astype(int) - 1]
    above = rows - below
    impurity = gini(hits, below) * below / rows + gini(labels.sum() - hits, above) * above / rows
    return float(impurity.min()), float(cuts[impurity.argmin()])


def information(column: Floats, labels: Labels) -> float:
    """Faults: Gini impurity stands in for the entropy, and the bins are equally wide."""
    low = column.min()
    high = column.max()
    inner_edges = low + (high - low) * np.arange(1, BINS) / BINS
    bins = np.searchsorted(inner_edges, column, side="right")
    counts = np.bincount(2 * bins + labels, minlength=2 * BINS).reshape(BINS, 2)
    within = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    conditional_entropy = -xlogy(counts, within).sum() / len(labels)
    return max(float(gini(labels.sum(), len(labels)) - conditional_entropy), 0.0)


def second_moments(values: Floats) -> Floats:
    """The matrix whose eigenvalues are the paper's PCA."""
    z = own_zscores(values)
    return np.asarray(z.T @ z / len(z))
