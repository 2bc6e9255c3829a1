"""Each model's one threshold, chosen on validation rows, and what other costs would choose."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.analysis.evaluation import by_model
from lane_departure.core.arrays import Floats, Labels, Scores, Tables
from lane_departure.core.metrics import confusion, thinned, threshold_sweep
from lane_departure.modelling.models import MAJORITY

COST_RATIOS = (0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0)
SWEEP_POINTS = 100_000
_ABOVE_EVERY_SCORE = 1 + 1e-9
_BASELINE_THRESHOLD = 0.5


class _Choice(NamedTuple):
    """One row of the table `thresholds`."""

    model: str
    threshold: float
    rule: str
    cost_ratio: float
    distinct_scores: int


def candidates(sweep: pd.DataFrame) -> Floats:
    """Return a threshold for each row of the `sweep`, and a last one that never raises an alarm.

    Each lies halfway down to the next score. Right at a score, it would lose a whole leaf of a
    tree whose final fit gives that leaf a hair less.
    """
    # The scores 0.2, 0.6, 0.8 give the thresholds 0.1, 0.4, 0.7 and about 0.9.
    edges = np.concatenate([[0], sweep["threshold"], [_ABOVE_EVERY_SCORE]])
    return np.asarray((edges[:-1] + edges[1:]) / 2)


def best_f1_threshold(sweep: pd.DataFrame) -> float:
    """Return the threshold with the best F1 in a `sweep` from `threshold_sweep`."""
    best = sweep["f1"].to_numpy().argmax()
    return float(candidates(sweep)[best])


def cheapest_threshold(sweep: pd.DataFrame, ratio: float) -> float:
    """Return the cheapest threshold in `sweep`, if a miss costs as much as `ratio` false alarms."""
    all_departures = sweep["tp"].iloc[0]
    cost_of_never_warning = ratio * all_departures
    costs = np.append(ratio * sweep["fn"] + sweep["fp"], cost_of_never_warning)
    return float(candidates(sweep)[costs.argmin()])


def choose_thresholds(predictions: pd.DataFrame, rule: str | float, ratio: float) -> Tables:
    """Return the tables `thresholds`, `threshold_sweep` and `cost_sweep`.

    Args:
        predictions: The `label` and the `score` of every row, for each `model`. Only the `part`
            `validation` is used.
        rule: `f1` for the best F1, `cost` for the lowest cost, or a number as the threshold itself.
        ratio: The cost of a miss, in false alarms.
    """
    choices = []
    sweeps = []
    costs = []
    for model, labels, scores in by_model(predictions, "validation"):
        if model == MAJORITY:
            choices.append(_Choice(model, _BASELINE_THRESHOLD, "fixed", ratio, distinct_scores=1))
            continue
        sweep = threshold_sweep(labels, scores)
        threshold = _threshold_by_rule(sweep, rule, ratio)
        rule_name = rule if isinstance(rule, str) else "fixed"
        choices.append(_Choice(model, threshold, rule_name, ratio, distinct_scores=len(sweep)))
        sweeps.append(thinned(sweep, SWEEP_POINTS).assign(model=model, part="validation"))
        for cost_ratio in sorted({*COST_RATIOS, ratio}):
            costs.append({"model": model, **_costs_at_ratio(labels, scores, sweep, cost_ratio)})
    return {
        "thresholds": pd.DataFrame(choices, columns=list(_Choice._fields)),
        "threshold_sweep": pd.concat(sweeps),
        "cost_sweep": pd.DataFrame(costs),
    }


def _threshold_by_rule(sweep: pd.DataFrame, rule: str | float, ratio: float) -> float:
    if not isinstance(rule, str):
        return rule
    if rule == "f1":
        return best_f1_threshold(sweep)
    return cheapest_threshold(sweep, ratio)


def _costs_at_ratio(
    labels: Labels, scores: Scores, sweep: pd.DataFrame, ratio: float
) -> dict[str, float]:
    """Return the cheapest threshold and that of the formula 1 / (1 + ratio), each with its cost.

    The formula's would be the cheapest if the scores were true probabilities.
    """

    def cost_per_row(threshold: float) -> float:
        cells = confusion(labels, scores, threshold)
        return (ratio * cells["fn"] + cells["fp"]) / len(labels)

    best_threshold = cheapest_threshold(sweep, ratio)
    formula_threshold = 1 / (1 + ratio)
    return {
        "ratio": ratio,
        "best_threshold": best_threshold,
        "best_cost": cost_per_row(best_threshold),
        "formula_threshold": formula_threshold,
        "formula_cost": cost_per_row(formula_threshold),
    }
