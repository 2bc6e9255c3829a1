"""Computes what the paper computes on all rows, with nothing held out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lane_departure.analysis.information import shares
from lane_departure.core.arrays import Floats, Labels, Scores
from lane_departure.core.metrics import all_metrics
from lane_departure.paper.arithmetic import (
    DEFAULT_THRESHOLD,
    fit_logistic,
    grow_tree,
    information,
    logistic_scores,
    second_moments,
)

_PRINTED_THRESHOLDS = (0.4, 0.5, 0.6)


@dataclass(frozen=True)
class AllRows:
    """The paper's results on a whole table, whose models are scored on their own training rows."""

    labels: Labels
    scores: dict[str, Scores]
    """The score of each row, by "logistic" and by "tree"."""
    explained: Floats
    """Each principal component's share of the variance, the largest first."""
    information: Floats
    """Each feature's share of what the paper calls mutual information."""
    tree_importance: Floats
    """Each feature's share of the tree's Gini importance."""

    @classmethod
    def compute(cls, values: Floats, labels: Labels) -> Self:
        """Return the results for `values`, a table of rows by features, and its 0/1 `labels`."""
        tree = grow_tree(values, labels)
        weights = fit_logistic(values, labels)
        scores = {"logistic": logistic_scores(values, weights), "tree": tree.scores(values)}
        # The eigenvalues come smallest first, and rounding can leave one just below 0.
        eigenvalues = np.linalg.eigvalsh(second_moments(values))
        variances = eigenvalues[::-1].clip(min=0)
        information_by_feature = np.array([information(column, labels) for column in values.T])
        return cls(
            labels=labels,
            scores=scores,
            explained=shares(variances),
            information=shares(information_by_feature),
            tree_importance=shares(tree.gains(feature_count=values.shape[1])),
        )

    def appendix_numbers(self) -> dict[str, float]:
        """Return every number that the paper's appendix prints, by name and in its order."""
        numbers: dict[str, float] = {}
        for model, scores in self.scores.items():
            metrics = all_metrics(self.labels, scores, DEFAULT_THRESHOLD)
            numbers[f"{model}_accuracy"] = metrics["accuracy"]
            numbers[f"{model}_auc"] = metrics["auc"]

        first, second = self.explained[:2]
        numbers |= {"pc1": first, "pc2": second, "pc1_pc2": first + second}

        importances = {"information": self.information, "tree": self.tree_importance}
        for measure, feature_shares in importances.items():
            for feature, share in enumerate(feature_shares, start=1):
                numbers[f"{measure}_f{feature}"] = share

        for threshold in _PRINTED_THRESHOLDS:
            metrics = all_metrics(self.labels, self.scores["logistic"], threshold)
            numbers[f"f1_at_{threshold}"] = _f1(metrics["precision"], metrics["recall"])
        return numbers


def _f1(precision: float, recall: float) -> float:
    """Return F1 by way of precision and recall, as in the paper.

    Computed from the counts, a value halfway between two printed ones could round the other way.
    """
    if precision + recall == 0:
        return 0.0
    return 2 * precision * recall / (precision + recall)
