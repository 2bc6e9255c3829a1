"""Measures the claims that need no table, each on an example whose right answer is known."""

import numpy as np

from lane_departure.analysis.information import mutual_information
from lane_departure.core.metrics import at_or_above, decision_metrics
from lane_departure.paper.arithmetic import information

_POPULATION_SIZE = 100_000


def without_data() -> tuple[dict[str, float], dict[str, float]]:
    """Return these quantities by name, twice: by the paper's method, and by the sound one."""
    thresholds = _threshold_quantities()
    # A feature that copies a balanced label holds ln 2 nats of information about it.
    labels = np.array([0, 1] * 50)
    by_paper = thresholds | {"information_of_copy": information(labels.astype(float), labels)}
    sound = thresholds | {"information_of_copy": mutual_information(labels, labels)}
    return by_paper, sound


def _threshold_quantities() -> dict[str, float]:
    """Return what is claimed of the best thresholds, measured on an ideal population.

    Its scores spread evenly from 0 to 1, and each is the true chance of a departure.
    """
    scores = (np.arange(_POPULATION_SIZE) + 0.5) / _POPULATION_SIZE
    # These are the expected counts with each score as the threshold. A row that scores 0.8 counts
    # as 0.8 of a departure, so the scores 0.2, 0.5, 0.8 would give 1.5, 1.3, 0.8 true positives.
    true_positives = at_or_above(scores)
    false_positives = at_or_above(1 - scores)
    # At the lowest threshold every row is called a departure, so the first counts are the totals.
    false_negatives = true_positives[0] - true_positives
    true_negatives = false_positives[0] - false_positives

    def cheapest_threshold(cost_ratio: int) -> float:
        """Return the cheapest threshold if a miss costs as much as `cost_ratio` false alarms."""
        costs = cost_ratio * false_negatives + false_positives
        return float(scores[costs.argmin()])

    metrics = decision_metrics(true_positives, false_positives, false_negatives, true_negatives)
    best_f1_threshold = float(scores[metrics["f1"].argmax()])
    return {
        "cheapest_threshold": cheapest_threshold(cost_ratio=4),
        "f1_against_equal_costs": cheapest_threshold(cost_ratio=1) - best_f1_threshold,
    }
