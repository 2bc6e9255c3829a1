"""Computes what the paper computes on rows that it holds out.

The paper does not say which rows its 70/30 split holds out, so many random splits are tried.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from lane_departure.core.arrays import Floats, Integers, Labels, Mask, Scores
from lane_departure.core.metrics import confusion, decision_metrics
from lane_departure.core.progress import progress
from lane_departure.core.rows import TEST_FOLD, sample_positions
from lane_departure.modelling.splits import assign_folds
from lane_departure.paper.arithmetic import (
    DEFAULT_THRESHOLD,
    fit_logistic,
    grow_tree,
    logistic_scores,
    own_zscores,
)
from lane_departure.paper.settings import PaperSettings

SVM_ROWS = 3000  # the most training rows that the SVM is fitted to
CURVE_SIZES = (20, 40, 60, 80, 100, 120, 140)  # the numbers of rows on the learning curve
CURVE_FOLDS = 5
THRESHOLDS = np.arange(1, 20) / 20  # 0.05, 0.10, ..., 0.95
_ROWS_PER_BATCH = 10_000

# The positions of the features that the paper names.
OFFSET = 1  # f2
CURVATURE = 3  # f4
CONFIDENCE = 5  # f6


@dataclass(frozen=True)
class Holdout:
    """One split of the table, with the scores that the paper's models give its test rows."""

    is_test: Mask
    """Whether each row of the whole table is a test row."""
    labels: Labels
    """The labels of the test rows."""
    scores: dict[str, Scores]
    """Each model's scores of the test rows."""
    two_feature_scores: Scores
    """The scores of the test rows by logistic regression on f2 and f6 alone."""

    def sweep(self) -> pd.DataFrame:
        """Return logistic regression's test metrics, with a row for each of `THRESHOLDS`."""
        scores = self.scores["logistic"]
        cells = pd.DataFrame(confusion(self.labels, scores, threshold) for threshold in THRESHOLDS)
        counts = {str(name): column.to_numpy(float) for name, column in cells.items()}
        return pd.DataFrame({"threshold": THRESHOLDS, **decision_metrics(**counts)})

    def peak(self) -> tuple[float, float]:
        """Return the threshold with the best F1, and that F1. A tie goes to the one nearest 0.5.

        It is a fault of the paper that the threshold is picked on the test rows.
        """
        sweep = self.sweep()
        best_f1 = sweep["f1"].max()
        tied = sweep.loc[sweep["f1"] == best_f1, "threshold"].to_numpy()
        nearest = np.abs(tied - DEFAULT_THRESHOLD).argmin()
        return float(tied[nearest]), float(best_f1)


def holdouts(
    values: Floats, labels: Labels, settings: PaperSettings, seeds: range
) -> list[Holdout]:
    """Return the paper's results on many random splits, which are stratified by label.

    Args:
        values: The table, with a row for each sample and six columns, without gaps.
        labels: 0 or 1 for each row.
        settings: The choices for the SVM and kNN.
        seeds: One seed for each split.
    """
    test_masks = [assign_folds(labels, None, CURVE_FOLDS, seed) == TEST_FOLD for seed in seeds]
    # Small tables are fitted many at a time, which spares most of the 4,000 steps' overhead.
    batch_size = max(1, _ROWS_PER_BATCH // len(labels))
    results = []
    for start in progress(range(0, len(test_masks), batch_size)):
        batch = test_masks[start : start + batch_size]
        results += _score_splits(values, labels, batch, settings)
    return results


def _score_splits(
    values: Floats, labels: Labels, test_masks: list[Mask], settings: PaperSettings
) -> list[Holdout]:
    """Return the results of several splits, whose logistic regressions are fitted at once."""
    two_features = values[:, [OFFSET, CONFIDENCE]]
    # A row of `training` holds the positions of one split's training rows. Indexing with it gives a
    # stack of tables, one for each split.
    training = np.array([np.flatnonzero(~is_test) for is_test in test_masks])
    weights = fit_logistic(values[training], labels[training])
    two_feature_weights = fit_logistic(two_features[training], labels[training])

    results = []
    for i, is_test in enumerate(test_masks):
        scores = {"logistic": logistic_scores(values[is_test], weights[i])}
        scores |= _other_models_scores(values, labels, is_test, settings)
        two_feature_scores = logistic_scores(two_features[is_test], two_feature_weights[i])
        results.append(Holdout(is_test, labels[is_test], scores, two_feature_scores))
    return results


def _other_models_scores(
    values: Floats, labels: Labels, is_test: Mask, settings: PaperSettings
) -> dict[str, Scores]:
    """Return the scores that the SVM, the tree and kNN give the test rows of one split.

    The paper prints no code for the SVM and kNN, so these are scikit-learn's.
    """
    training_labels = labels[~is_test]
    training_zscores = own_zscores(values[~is_test])
    test_zscores = own_zscores(values[is_test])

    sample = sample_positions(training_labels, SVM_ROWS, seed=0)
    svm = SVC(kernel=settings.kernel).fit(training_zscores[sample], training_labels[sample])
    neighbours = min(settings.k, len(training_labels))
    knn = KNeighborsClassifier(neighbours).fit(training_zscores, training_labels)
    tree = grow_tree(values[~is_test], training_labels)
    return {
        "svm": expit(svm.decision_function(test_zscores)),
        "tree": tree.scores(values[is_test]),
        "knn": knn.predict_proba(test_zscores)[:, 1],
    }


def learning_accuracies(
    values: Floats, labels: Labels, size: int, seeds: range
) -> dict[str, Floats]:
    """Return logistic regression's accuracies in cross-validation within a few random rows.

    Args:
        values: The table, with a row for each sample and a column for each feature.
        labels: 0 or 1 for each row.
        size: How many rows are drawn. It must be a multiple of `CURVE_FOLDS`.
        seeds: One seed for each draw of the rows.

    Returns:
        For "train" and for "validation", an array with a row for each seed and a column for each
        fold.
    """
    drawn = np.array([_random_positions(len(labels), size, seed) for seed in seeds])
    # Both arrays hold positions of rows, by seed and fold. With three folds, the drawn rows
    # 7 2 5 0 9 4 are validated as 7 2, 5 0 and 9 4, after fits to 5 0 9 4, 7 2 9 4 and 7 2 5 0.
    validation = drawn.reshape(len(seeds), CURVE_FOLDS, -1)
    training_by_fold = [
        np.delete(validation, fold, axis=1).reshape(len(seeds), -1) for fold in range(CURVE_FOLDS)
    ]
    training = np.stack(training_by_fold, axis=1)

    weights = fit_logistic(values[training], labels[training])
    accuracies = {}
    for part, positions in (("train", training), ("validation", validation)):
        predicted = logistic_scores(values[positions], weights) >= DEFAULT_THRESHOLD
        accuracies[part] = (predicted == labels[positions]).mean(axis=-1)
    return accuracies


def _random_positions(row_count: int, size: int, seed: int) -> Integers:
    return np.random.default_rng(seed).permutation(row_count)[:size]
