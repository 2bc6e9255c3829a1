"""Which rows stay together in every split.

Neighbouring frames are nearly copies of each other. On both sides of a split, they let a model
score well by remembering.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Labels
from lane_departure.inputs.column_names import name_says
from lane_departure.inputs.series import blocks, is_series
from lane_departure.inputs.sheet import Sheet, text_keys

_LEAST_REPEATS = 0.05  # of the rows; fewer are slips in an identifier that is meant to be unique


@dataclass(frozen=True)
class Grouping:
    kind: str
    """`given`, `evident`, `blocks`, `clusters`, `copies` or `rows`."""
    groups: Integers
    column: str = ""


def value_codes(sheet: Sheet, column: str) -> Integers:
    """The same number for the same value. Identifiers are text, so `1E2` is not `100`."""
    return np.asarray(pd.factorize(text_keys(sheet.text(column)))[0], dtype=np.int64)


def group_codes(sheet: Sheet, column: str) -> Integers:
    sheet.refuse(column, (sheet.text(column) == "").to_numpy(), "error.group_missing")
    return value_codes(sheet, column)


def moments(sheet: Sheet, column: str) -> Floats:
    """A time column as ranks from 0 to 1."""
    values, is_word = sheet.parse(column)
    ranks = (sheet.text(column) if is_word.any() else pd.Series(values)).rank(pct=True)
    return np.asarray(ranks.fillna(0), dtype=np.float64)


def can_split(groups: Integers, labels: Labels, folds: int) -> bool:
    """Whether each class can reach the test rows and every fold."""
    return all(np.count_nonzero(np.bincount(groups[labels == label])) > folds for label in (0, 1))


def infer_grouping(
    sheet: Sheet, aside: list[str], features: pd.DataFrame, labels: Labels, folds: int
) -> Grouping:
    """The first way that applies. `aside` names the columns that are no features."""
    times = [name for name in aside if name_says(name, "order")]
    too_few = []
    for saying in ("vehicle", "drive", "identifier"):
        for column in (name for name in aside if name_says(name, saying) and name not in times):
            codes = value_codes(sheet, column)
            if not can_split(codes, labels, folds):
                too_few.append(codes)
            elif saying == "identifier" and (sheet.text(column) == "").any():
                continue  # It names something that only some rows have.
            elif codes.max() + 1 <= (1 - _LEAST_REPEATS) * len(codes):
                return Grouping("evident", group_codes(sheet, column), column)
    if is_series(features, labels, in_file := np.arange(len(labels))):
        return Grouping("blocks", blocks(in_file, labels, folds))
    for column in times:  # A series may have been shuffled, or sorted by something else.
        order = np.lexsort([moments(sheet, column), *too_few[::-1]])
        if is_series(features, labels, order):
            return Grouping("blocks", blocks(order, labels, folds), column)
    return _copies(features)


def _copies(features: pd.DataFrame) -> Grouping:
    """Identical rows form groups, unless the features are so coarse that they match by chance."""
    hashes = pd.util.hash_pandas_object(features, index=False).to_numpy()
    if not np.diff(np.sort(hashes)).all():
        groups, distinct = pd.factorize(hashes)
        if np.log(features.nunique().clip(lower=1)).sum() >= np.log(100 * len(distinct)):
            return Grouping("copies", np.asarray(groups, dtype=np.int64))
    return Grouping("rows", np.arange(len(features)))
