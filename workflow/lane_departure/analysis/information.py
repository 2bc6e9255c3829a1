"""Mutual information between each feature and the label, in nats."""

import numpy as np
import pandas as pd
from sklearn.metrics import mutual_info_score

from lane_departure.core.arrays import Floats, Integers, Labels
from lane_departure.core.rows import Rows


def equal_count_bins(column: Floats, bins: int) -> Integers:
    """Return the bin of each value in `column`, for at most so many `bins` of about equal count.

    The bins go by rank, so no outlier can stretch them. Equal values share a bin.
    """
    distinct, value_of_row, counts = np.unique(column, return_inverse=True, return_counts=True)
    if len(distinct) <= bins:
        return value_of_row
    # Three values that occur 2, 6 and 2 times have their middles at 0.1, 0.5 and 0.9 of the sorted
    # rows. Of two bins, they get 0, 1 and 1.
    middles = (np.cumsum(counts) - counts / 2) / len(column)
    bin_of_value = (middles * bins).astype(np.int64)
    return np.asarray(bin_of_value[value_of_row])


def mutual_information(bins: Integers, labels: Labels) -> float:
    """Return the mutual information in nats between the rows' `bins` (from 0) and `labels`."""
    # The table of counts has a row for each bin and a column for each class. Read row by row, its
    # cell for bin 3 and label 1 is number 7.
    cell_of_row = 2 * bins + labels
    bin_count = bins.max() + 1
    counts = np.bincount(cell_of_row, minlength=2 * bin_count).reshape(-1, 2)
    nats = mutual_info_score(None, None, contingency=counts)
    return round(float(nats), 14)


def shares(amounts: Floats) -> Floats:
    """Return the `amounts` divided by their sum, or as they are if that is 0."""
    total = amounts.sum()
    return np.asarray(amounts / (total if total else 1))


def information_table(training: Rows, bins: int) -> pd.DataFrame:
    """Return a row for each feature, with its mutual information in `nats` and as a `share`.

    A number is put into so many `bins`, and each category has a bin of its own. `chance_nats` is
    what a feature of pure noise would show on average.
    """
    nats = np.empty(len(training.names))
    bin_counts = np.full(len(training.names), bins)
    for i, column in enumerate(training.filled().T):
        if training.names[i] in training.categories:
            bin_of_row = equal_count_bins(column, bins=len(column))
            bin_counts[i] = bin_of_row.max() + 1
        else:
            bin_of_row = equal_count_bins(column, bins)
        nats[i] = mutual_information(bin_of_row, training.labels)
    return pd.DataFrame(
        {
            "feature": training.names,
            "share": shares(nats),
            "nats": nats,
            "chance_nats": (bin_counts - 1) / (2 * len(training)),  # after Miller and Madow
        }
    )
