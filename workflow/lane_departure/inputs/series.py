"""Whether the rows are a time series, and its blocks."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Labels
from lane_departure.inputs.columns import FEW_VALUES

BLOCKS = 40
LEAST_AUTOCORRELATION = 0.6
# Rows near the ends of a block still have neighbours in the next, so those must be few.
_MEMORIES_IN_BLOCK = 6
_SHORTEST_BLOCK = 20
_ROWS_EXAMINED = 20_000


def is_series(features: pd.DataFrame, labels: Labels, order: Integers) -> bool:
    """Whether rows resemble their neighbours more than their class, or sorting, explains."""
    features = features.iloc[order[:_ROWS_EXAMINED]]
    labels = labels[order[:_ROWS_EXAMINED]]
    # Ranks within each class, and each category that comes in runs, hide a sort by those.
    codes = (
        column.cat.codes.to_numpy() for _, column in features.select_dtypes("category").items()
    )
    strata = [
        labels,
        *(column for column in codes if np.count_nonzero(np.diff(column)) <= 2 * column.max()),
    ]
    ranks = features.select_dtypes("number").groupby(strata).rank(pct=True)
    ranks = ranks.loc[:, (ranks.nunique() > FEW_VALUES) & (ranks.std() > 0.1)].fillna(0.5)
    if ranks.empty or (is_sorted := runs_one_way(ranks.groupby(strata).diff())).all():
        return False
    ranks = ranks.loc[:, ~is_sorted]
    if is_sorted.any():  # That gives its relatives a smooth trend, which is no sign of a series.
        ranks = pd.concat(_without_trend(of_class) for _, of_class in ranks.groupby(labels))
    by_chance = 4 / np.sqrt(len(ranks))
    return bool(ranks.apply(pd.Series.autocorr).max() > max(LEAST_AUTOCORRELATION, by_chance))


def runs_one_way(steps: pd.DataFrame) -> "pd.Series[bool]":
    """For each column, whether nineteen in twenty of its changes go in the same direction."""
    up = (steps > 0).sum()
    down = (steps < 0).sum()
    return up.where(up > down, down) > 0.95 * (up + down)


def blocks(order: Integers, labels: Labels, folds: int) -> Integers:
    """Each row's block. A label that changes slowly gets longer ones."""
    # A series that was then sorted by label runs through time once in each class.
    by_label = np.count_nonzero(np.diff(labels[order])) == 1
    shortest = max(_SHORTEST_BLOCK, 0 if by_label else _MEMORIES_IN_BLOCK * _memory(labels[order]))
    count = max(2 * folds, min(BLOCKS, len(order) // shortest))
    groups = np.empty(len(order), dtype=np.int64)
    for run in [order[labels[order] == label] for label in (0, 1)] if by_label else [order]:
        groups[run] = np.arange(len(run)) * count // len(run)
    return groups


def _without_trend(values: pd.DataFrame) -> pd.DataFrame:
    powers = np.vander(np.linspace(-1, 1, len(values)), 4)
    trend: Floats = powers @ np.linalg.lstsq(powers, values.to_numpy())[0]
    return values - trend


def _memory(labels: Labels) -> int:
    """After how many rows the label's correlation with itself has fallen to a half."""
    lag = 1
    unrelated = 2 * labels.mean() * (1 - labels.mean())
    while lag < len(labels) / 4 and (labels[lag:] != labels[:-lag]).mean() < unrelated / 2:
        lag += 1 + lag // 4
    return lag
