"""What the paper computes on all rows, with nothing held out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lane_departure.analysis.information import shares
from lane_departure.core.arrays import Floats, Labels, Scores
from lane_departure.core.metrics import all_metrics
from lane_departure.paper.arithmetic import (
    fit_logistic,
    grow_tree,
    information,
    logistic_scores,
    second_moments,
)


@dataclass(frozen=True)
class AllRows:
    labels: Labels
    scores: dict[str, Scores]
    explained: Floats
    information: Floats
    tree_importance: Floats

    @classmethod
    def compute(cls, values: Floats, labels: Labels) -> Self:
        tree = grow_tree(values, labels)
        logistic = logistic_scores(values, fit_logistic(values, labels))
        return cls(
            labels=labels,
            scores={"logistic": logistic, "tree": tree.scores(values)},
            explained=shares(np.linalg.eigvalsh(second_moments(values))[::-1].clip(min=0)),
            information=shares(np.array([information(column, labels) for column in values.T])),
            tree_importance=shares(tree.gains(values.shape[1])),
        )

    def printed(self) -> dict[str, float]:
        """Every number that the appendix prints, in its order."""
        found: dict[str, float] = {}
        for model, scores in self.scores.items():
            metrics = all_metrics(self.labels, scores, 0.5)
            found |= {f"{model}_{name}": metrics[name] for name in ("accuracy", "auc")}
        first, second = self.explained[:2]
        found |= {"pc1": first, "pc2": second, "pc1_pc2": first + second}
        for name, vector in (("information", self.information), ("tree", self.tree_importance)):
            found |= {f"{name}_f{place}": share for place, share in enumerate(vector, start=1)}
        for threshold in (0.4, 0.5, 0.6):
            metrics = all_metrics(self.labels, self.scores["logistic"], threshold)
            found[f"f1_at_{threshold}"] = f1_from(metrics["precision"], metrics["recall"])
        return found


def f1_from(precision: float, recall: float) -> float:
    """By way of precision and recall, as in the paper: at a tie, the last digit rounds its way."""
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0
