"""Keeps related rows together when the user names no group.

Neighbouring frames are nearly copies of each other. On both sides of a split, they let a model
score well by remembering.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Labels
from lane_departure.core.errors import InputError
from lane_departure.inputs.names import name_says
from lane_departure.inputs.numbers import MISSING_WORDS
from lane_departure.inputs.resemblance import (
    is_series,
    jumps_between,
    lie_on_tracks,
    neighbours_in_time,
    neighbours_share,
)
from lane_departure.inputs.sheet import Sheet

BLOCKS = 40
# Rows near the ends of a block still have neighbours in the next, so those must be few.
_MEMORIES_IN_BLOCK = 6


@dataclass(frozen=True)
class Grouping:
    kind: str
    """`rows`, `given`, `evident`, `blocks` or `copies`."""
    groups: Integers
    column: str = ""


def group_codes(sheet: Sheet, column: str) -> Integers:
    keys = sheet.keys(column)
    sheet.refuse(column, keys.isin(MISSING_WORDS).to_numpy(), "error.group_missing")
    return np.asarray(pd.factorize(keys)[0], dtype=np.int64)


def infer_grouping(
    sheet: Sheet,
    aside: dict[str, str],
    features: pd.DataFrame,
    labels: Labels,
    folds: int,
    in_series: bool,
) -> Grouping:
    """The first way that applies. `aside` gives the kind of each column that is no feature."""
    numbers, recordings = features.select_dtypes("number"), []
    for column in _recording_columns(sheet, aside, numbers, in_series):
        groups = group_codes(sheet, column)
        if all(len(np.unique(groups[labels == label])) > folds for label in (0, 1)):
            return Grouping("evident", groups, column)
        recordings += [column] if neighbours_share(numbers, groups) else []
    if in_series:
        return _blocks(np.arange(len(labels)), labels, folds)

    # A series may have been shuffled, or sorted by something else, with its time column kept.
    times = {
        column: _moments(sheet, column)
        for column, kind in aside.items()
        if kind in ("counter", "identifier") and not name_says(column, "vehicle", "drive")
    }
    for column, moments in times.items():
        order = np.lexsort([moments, *(group_codes(sheet, each) for each in recordings[::-1])])
        if is_series(features, labels, order):
            return _blocks(order, labels, folds, column)
    for column in recordings:
        if name_says(column, "vehicle", "drive"):
            raise InputError("error.few_evident_groups", column=column, needed=folds + 1)
    # Frames of several drives make no one series in any order, and blocks of time would be thin.
    timed = (neighbours_in_time(numbers, moments, labels) for moments in times.values())
    if any(timed) or lie_on_tracks(numbers):
        raise InputError("error.near_copies", file=sheet.file)
    return _copies(features)


def _copies(features: pd.DataFrame) -> Grouping:
    """Identical rows form groups, unless the features are so coarse that they match by chance."""
    groups, distinct = pd.factorize(pd.util.hash_pandas_object(features, index=False))
    if len(distinct) < len(features):
        possible = float(np.log(features.nunique().clip(lower=1)).sum())
        if possible >= np.log(100 * len(distinct)):
            return Grouping("copies", np.asarray(groups, dtype=np.int64))
    return Grouping("rows", np.arange(len(features)))


def _recording_columns(
    sheet: Sheet, aside: dict[str, str], numbers: pd.DataFrame, in_series: bool
) -> list[str]:
    """Those named like a vehicle, then like a drive, then whatever else marks related rows."""
    codes = {
        column: groups
        for column in aside
        if not name_says(column, "order")
        and 0 < (groups := pd.factorize(sheet.cells[column])[0]).max() < len(numbers) / 2
    }

    def marks_related_rows(column: str) -> bool:
        if aside[column] == "key" or (in_series and jumps_between(numbers, codes[column])):
            return True
        could_name = aside[column] == "identifier" or (aside[column] == "text" and not in_series)
        return could_name and neighbours_share(numbers, codes[column])

    named = [name for saying in ("vehicle", "drive") for name in codes if name_says(name, saying)]
    others = [name for name in codes if name not in named and marks_related_rows(name)]
    return named + sorted(others, key=lambda name: codes[name].max())


def _moments(sheet: Sheet, column: str) -> Floats:
    values, is_word = sheet.parse(column)
    return np.asarray(sheet.cells[column].rank()) if is_word.any() else values


def _blocks(order: Integers, labels: Labels, folds: int, column: str = "") -> Grouping:
    # A series that was then sorted by label runs through time once in each class.
    by_label = np.count_nonzero(np.diff(labels[order])) == 1
    shortest = 20 if by_label else max(20, _MEMORIES_IN_BLOCK * _memory(labels[order]))
    count = max(2 * folds, min(BLOCKS, len(order) // shortest))
    groups = np.empty(len(order), dtype=np.int64)
    for run in [order[labels[order] == label] for label in (0, 1)] if by_label else [order]:
        groups[run] = np.arange(len(run)) * count // len(run)
    return Grouping("blocks", groups, column)


def _memory(labels: Labels) -> int:
    """After how many rows the label's correlation with itself has fallen to a half."""
    lag, unrelated = 1, 2 * labels.mean() * (1 - labels.mean())
    while lag < len(labels) / 4 and (labels[lag:] != labels[:-lag]).mean() < unrelated / 2:
        lag += 1 + lag // 4
    return lag
