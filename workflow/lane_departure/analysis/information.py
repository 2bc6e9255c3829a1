"""Mutual information between each feature and the label, in nats."""

import numpy as np
import pandas as pd
from sklearn.metrics import mutual_info_score

from lane_departure.core.arrays import Floats, Integers, Labels
from lane_departure.core.rows import Rows


def equal_count_bins(column: Floats, bins: int) -> Integers:
    """Bins by rank, which no outlier can stretch. Equal values share a bin."""
    distinct, codes, counts = np.unique(column, return_inverse=True, return_counts=True)
    if len(distinct) <= bins:
        return codes
    middles = (np.cumsum(counts) - counts / 2) / len(column)
    return np.asarray((middles * bins).astype(np.int64)[codes])


def mutual_information(bins: Integers, labels: Labels) -> float:
    joint = np.bincount(2 * bins + labels, minlength=2 * bins.max() + 2).reshape(-1, 2)
    return round(float(mutual_info_score(None, None, contingency=joint)), 14)


def shares(amounts: Floats) -> Floats:
    return np.asarray(amounts / (amounts.sum() or 1))


def information_table(training: Rows, bins: int) -> pd.DataFrame:
    """A category is binned by its values."""
    binned = [
        equal_count_bins(column, len(column) if is_category else bins)
        for column, is_category in zip(training.filled().T, training.is_category, strict=True)
    ]
    counts = np.where(training.is_category, [column.max() + 1 for column in binned], bins)
    nats = np.array([mutual_information(column, training.labels) for column in binned])
    return pd.DataFrame(
        {
            "feature": training.names,
            "share": shares(nats),
            "nats": nats,
            # What a feature that is pure noise shows on average (Miller and Madow).
            "chance_nats": (counts - 1) / (2 * len(training)),
        }
    )
