"""Claims that need no table: each is tried on an example whose right answer is known."""

import numpy as np

from lane_departure.analysis.information import mutual_information
from lane_departure.core.metrics import at_or_above, decision_metrics
from lane_departure.paper.arithmetic import information


def without_data() -> tuple[dict[str, float], dict[str, float]]:
    """Each quantity as the paper has it, and as it is."""
    labels = np.array([0, 1] * 50)
    # An ideal population: scores spread evenly from 0 to 1, each the true chance of a departure.
    scores = (np.arange(100_000) + 0.5) / 100_000
    tp = at_or_above(scores)
    fp = at_or_above(1 - scores)
    fn = tp[0] - tp
    tn = fp[0] - fp
    best_f1 = float(scores[decision_metrics(tp, fp, fn, tn)["f1"].argmax()])
    cheapest = {ratio: float(scores[(ratio * fn + fp).argmin()]) for ratio in (1, 4)}
    both = {"cheapest_threshold": cheapest[4], "f1_against_equal_costs": cheapest[1] - best_f1}
    return (
        both | {"information_of_copy": information(labels.astype(float), labels)},
        both | {"information_of_copy": mutual_information(labels, labels)},
    )
