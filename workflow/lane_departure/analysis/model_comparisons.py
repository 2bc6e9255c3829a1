"""Whether two models, scored on the same rows, can be told apart."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import stdtr

from lane_departure.core.arrays import Floats
from lane_departure.core.intervals import t_quantile
from lane_departure.core.resampling import Bootstrap

LEVEL = 0.05
COMPARED = ("auc", "average_precision")


def paired_difference(
    bootstrap: Bootstrap, difference: float, resampled: Floats
) -> dict[str, float]:
    """A t test and interval, with the standard error of the difference over paired resamples."""
    error = bootstrap.standard_error(resampled)
    if np.isnan(error):
        return {"difference": difference, "low": np.nan, "high": np.nan, "p": 1.0}
    # A sample without a single disagreement shows no spread. Half a group that goes the other way,
    # or one row of the rarer class ranked at random, could still turn up.
    rarer_rows = int(np.bincount(bootstrap.labels).min())
    error = max(error, abs(difference) / (2 * min(bootstrap.groups_with)), 0.25 / rarer_rows)
    reach = t_quantile(bootstrap.freedom) * error
    p = 2 * stdtr(bootstrap.freedom, -abs(difference) / error)
    return {
        "difference": difference,
        "low": max(difference - reach, -1.0),
        "high": min(difference + reach, 1.0),
        "p": float(p),
    }


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def compare_models(
    bootstrap: Bootstrap,
    values: dict[str, dict[str, float]],
    resampled: dict[str, dict[str, Floats]],
) -> pd.DataFrame:
    """Every pair on both ranking metrics, with p-values adjusted for all these tests together."""
    table = pd.DataFrame(
        {"model": model, "against": other, "metric": metric}
        | paired_difference(
            bootstrap,
            values[model][metric] - values[other][metric],
            resampled[model][metric] - resampled[other][metric],
        )
        for model, other in combinations(values, 2)
        for metric in COMPARED
    )
    table["p_adjusted"] = holm(table["p"].to_numpy())
    return table.assign(distinct=table["p_adjusted"] < LEVEL)
