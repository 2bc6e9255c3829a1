"""What the paper computes on its 70/30 split, which it does not give. So many splits are tried."""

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
from lane_departure.paper.arithmetic import fit_logistic, grow_tree, logistic_scores, own_zscores
from lane_departure.paper.settings import PaperSettings

SVM_ROWS = 3000
CURVE_SIZES = (20, 40, 60, 80, 100, 120, 140)
CURVE_FOLDS = 5
THRESHOLDS = np.arange(1, 20) / 20
OFFSET = 1
CURVATURE = 3
CONFIDENCE = 5
"""Positions of f2, f4 and f6."""


@dataclass(frozen=True)
class Holdout:
    is_test: Mask
    labels: Labels
    """Of the test rows, as are the scores."""
    scores: dict[str, Scores]
    two_feature_scores: Scores

    def sweep(self) -> pd.DataFrame:
        cells = pd.DataFrame(confusion(self.labels, self.scores["logistic"], t) for t in THRESHOLDS)
        counts = {str(name): column.to_numpy(float) for name, column in cells.items()}
        return pd.DataFrame({"threshold": THRESHOLDS, **decision_metrics(**counts)})

    def peak(self) -> tuple[float, float]:
        """Fault: the threshold is picked on the test rows. A tie goes to the one nearest 0.5."""
        sweep = self.sweep()
        best = sweep.loc[sweep["f1"] == sweep["f1"].max(), "threshold"].to_numpy()
        return float(best[np.abs(best - 0.5).argmin()]), float(sweep["f1"].max())


def holdouts(
    values: Floats, labels: Labels, settings: PaperSettings, seeds: range
) -> list[Holdout]:
    tests = [assign_folds(labels, None, CURVE_FOLDS, seed) == TEST_FOLD for seed in seeds]
    pair = values[:, [OFFSET, CONFIDENCE]]
    found = []
    # Small tables are fitted many at a time, which spares most of the 4,000 steps' overhead.
    at_once = max(1, 10_000 // len(labels))
    for start in progress(range(0, len(tests), at_once)):
        batch = tests[start : start + at_once]
        train = np.array([np.flatnonzero(~is_test) for is_test in batch])
        fits = zip(*(fit_logistic(v[train], labels[train]) for v in (values, pair)), strict=True)
        for is_test, (weights, pair_weights) in zip(batch, fits, strict=True):
            scores = {"logistic": logistic_scores(values[is_test], weights)}
            scores |= _other_models(values, labels, is_test, settings)
            two = logistic_scores(pair[is_test], pair_weights)
            found.append(Holdout(is_test, labels[is_test], scores, two))
    return found


def _other_models(
    values: Floats, labels: Labels, is_test: Mask, settings: PaperSettings
) -> dict[str, Scores]:
    """The paper prints no code for the SVM and kNN, so these are scikit-learn's."""
    known = labels[~is_test]
    train = own_zscores(values[~is_test])
    test = own_zscores(values[is_test])
    few = sample_positions(known, SVM_ROWS, seed=0)
    svm = SVC(kernel=settings.kernel).fit(train[few], known[few])
    knn = KNeighborsClassifier(min(settings.k, len(known))).fit(train, known)
    return {
        "svm": expit(svm.decision_function(test)),
        "tree": grow_tree(values[~is_test], known).scores(values[is_test]),
        "knn": knn.predict_proba(test)[:, 1],
    }


def learning_accuracies(
    values: Floats, labels: Labels, size: int, seeds: range
) -> dict[str, Floats]:
    """Accuracy for each seed and fold, of cross-validation within `size` random rows."""
    rows = np.array([np.random.default_rng(seed).permutation(len(labels))[:size] for seed in seeds])
    folds = rows.reshape(len(seeds), CURVE_FOLDS, -1)
    others: Integers = np.stack(
        [np.delete(folds, fold, axis=1).reshape(len(seeds), -1) for fold in range(CURVE_FOLDS)], 1
    )
    weights = fit_logistic(values[others], labels[others])
    return {
        part: ((logistic_scores(values[at], weights) >= 0.5) == labels[at]).mean(axis=-1)
        for part, at in (("train", others), ("validation", folds))
    }
