"""Each model's one threshold, chosen on validation rows, and what other costs would choose."""

import numpy as np
import pandas as pd

from lane_departure.analysis.evaluation import by_model
from lane_departure.core.arrays import Floats, Tables
from lane_departure.core.metrics import confusion, thinned, threshold_sweep
from lane_departure.modelling.models import MAJORITY

COST_RATIOS = (0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0)
SWEEP_POINTS = 100_000


def candidates(sweep: pd.DataFrame) -> Floats:
    """A threshold for each row of the sweep, and a last one that never raises an alarm.

    Each lies halfway down to the next score. Right at a score, it would lose a whole leaf of a
    tree whose final fit gives that leaf a hair less.
    """
    edges = np.concatenate([[0], sweep["threshold"], [1 + 1e-9]])
    return np.asarray((edges[:-1] + edges[1:]) / 2)


def best_f1_threshold(sweep: pd.DataFrame) -> float:
    return float(candidates(sweep)[sweep["f1"].to_numpy().argmax()])


def cheapest_threshold(sweep: pd.DataFrame, ratio: float) -> float:
    """`ratio` is the cost of a miss in false alarms."""
    never = ratio * sweep["tp"].iloc[0]
    costs = np.append(ratio * sweep["fn"] + sweep["fp"], never)
    return float(candidates(sweep)[costs.argmin()])


def choose_thresholds(predictions: pd.DataFrame, rule: str | float, ratio: float) -> Tables:
    chosen = []
    sweeps = []
    costs = []
    for model, labels, scores in by_model(predictions, "validation"):
        if model == MAJORITY:
            chosen.append((model, 0.5, "fixed", ratio, 1))
            continue
        sweep = threshold_sweep(labels, scores)
        if isinstance(rule, str):
            threshold = (
                best_f1_threshold(sweep) if rule == "f1" else cheapest_threshold(sweep, ratio)
            )
            chosen.append((model, threshold, rule, ratio, len(sweep)))
        else:
            chosen.append((model, rule, "fixed", ratio, len(sweep)))
        sweeps.append(thinned(sweep, SWEEP_POINTS).assign(model=model, part="validation"))
        for cost_ratio in sorted({*COST_RATIOS, ratio}):
            row: dict[str, str | float] = {"model": model, "ratio": cost_ratio}
            options = {
                "best": cheapest_threshold(sweep, cost_ratio),
                "formula": 1 / (1 + cost_ratio),
            }
            for name, threshold in options.items():
                cells = confusion(labels, scores, threshold)
                row[f"{name}_threshold"] = threshold
                row[f"{name}_cost"] = (cost_ratio * cells["fn"] + cells["fp"]) / len(labels)
            costs.append(row)
    columns = ["model", "threshold", "rule", "cost_ratio", "distinct_scores"]
    return {
        "thresholds": pd.DataFrame(chosen, columns=columns),
        "threshold_sweep": pd.concat(sweeps),
        "cost_sweep": pd.DataFrame(costs),
    }
