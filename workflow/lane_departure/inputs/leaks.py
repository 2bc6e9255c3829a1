"""Columns that pass for features, but say only when or on which trip a row was recorded."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Integers, Labels
from lane_departure.core.errors import InputError
from lane_departure.inputs.columns import FEW_VALUES
from lane_departure.inputs.resemblance import (
    jumps_between,
    matters_as_a_name,
    neighbours_share,
    one_way_share,
)

FEWEST_KEYS = 6


def clocks(file: str, numbers: pd.DataFrame, labels: Labels, in_series: bool) -> list[str]:
    """The columns that only rise, or only fall, through a time series.

    Elsewhere such a column may be what the table was sorted by, and is harmless unless the label
    comes in runs too. Then only the user can tell.
    """
    changes, share = np.diff(labels) != 0, labels.mean()
    in_runs = changes.mean() < 0.15 * 2 * share * (1 - share)
    if not (in_series or in_runs):
        return []
    steps = numbers.loc[:, numbers.nunique() > FEW_VALUES].ffill().diff().iloc[1:]
    one_way = one_way_share(steps)
    certain = (one_way == 1) & in_series
    # Sorted by label and then by this column, it starts afresh with the second class.
    second_key = (changes.sum() == 1) & (one_way < 1) & (one_way_share(steps[~changes]) == 1)
    doubtful = list(steps.columns[(one_way >= 0.95) & ~certain & ~second_key & in_runs])
    if doubtful:
        raise InputError("error.clocks", file=file, columns=doubtful, listed=",".join(doubtful))
    return list(steps.columns[certain])


def is_key(column: "pd.Series[float]", others: pd.DataFrame, labels: Labels, series: bool) -> bool:
    """Whether a category, or a column of whole numbers, names recordings."""
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    if not is_category and (column.dropna() % 1).any():
        return False
    groups = np.asarray(pd.factorize(column, use_na_sentinel=False)[0], dtype=np.int64)
    sizes = np.bincount(groups)
    if not FEWEST_KEYS <= len(sizes) <= len(groups) / 2:
        return False
    if not is_category and _numbers_runs(column, groups):
        return True
    if series:
        return jumps_between(others, groups)
    if is_category:
        return neighbours_share(others, groups)
    outcomes = pd.concat([others.iloc[:, :20], pd.Series(labels, others.index)], axis=1)
    # Trips are of like length. The values of a measurement pile up, and thin out in its tails.
    even = sizes.max() <= 5 * np.median(sizes) and np.quantile(sizes, 0.1) >= 2
    return len(sizes) > FEW_VALUES and bool(even) and matters_as_a_name(column, outcomes)


def _numbers_runs(column: "pd.Series[float]", groups: Integers) -> bool:
    """Whether each number has one unbroken run of rows, and not because the table was sorted."""
    sizes, steps = np.bincount(groups), np.diff(column.unique())
    if np.count_nonzero(np.diff(groups)) >= len(sizes):
        return False
    is_sorted = (steps > 0).all() or (steps < 0).all()
    counts_up = len(sizes) > FEW_VALUES and (steps == 1).all() and sizes.min() >= 3
    return bool(counts_up or not is_sorted)


def refuse_event_notes(file: str, column: "pd.Series[str]", labels: Labels) -> None:
    """A note that is made for one class alone would give the label away by being there."""
    if ((column != "") == labels).all() or ((column == "") == labels).all():
        raise InputError("error.event_note", file=file, column=column.name)
