"""Keeps related rows together when the user names no group.

Neighbouring frames are nearly copies of each other. On both sides of a split, they let a model
score well by remembering.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.arrays import Floats, Integers, Labels
from lane_departure.errors import InputError
from lane_departure.inputs.columns import DRIVE_NAME, ORDER_NAME, VEHICLE_NAME, name_words
from lane_departure.inputs.labels import category_keys
from lane_departure.inputs.numbers import MISSING_WORDS
from lane_departure.inputs.sheet import Sheet

BLOCKS = 40
_ROWS_EXAMINED = 100_000


@dataclass(frozen=True)
class Grouping:
    kind: str
    """`rows`, `given`, `evident`, `blocks` or `copies`."""
    groups: Integers
    column: str = ""


def group_codes(sheet: Sheet, column: str) -> Integers:
    keys = category_keys(sheet.cells[column], sheet.decimal)
    sheet.refuse(column, keys.isin(MISSING_WORDS).to_numpy(), "error.group_missing")
    return np.asarray(pd.factorize(keys)[0], dtype=np.int64)


def infer_grouping(
    sheet: Sheet, roles: dict[str, str], features: pd.DataFrame, labels: Labels, folds: int
) -> Grouping:
    """`roles` holds every column that may serve: the features, and those set aside."""

    def can_be_split(groups: Integers) -> bool:
        repeats = groups.max() + 1 <= len(groups) / 2
        return repeats and all(len(np.unique(groups[labels == c])) > folds for c in (0, 1))

    for pattern in (VEHICLE_NAME, DRIVE_NAME):
        for column in (
            c for c in roles if roles[c] != "empty" and pattern.fullmatch(name_words(c))
        ):
            if can_be_split(groups := group_codes(sheet, column)):
                return Grouping("evident", groups, column)

    codes = {
        column: groups
        for column in roles
        if not ORDER_NAME.fullmatch(name_words(column))
        and 0 < (groups := pd.factorize(sheet.cells[column])[0]).max() < len(labels) / 2
    }
    # Whatever it is called, a column that is no feature may mark rows that resemble each other.
    marking = [c for c in codes if roles[c] != "feature" and _neighbours_agree(features, codes[c])]
    in_file_order = np.arange(len(labels))
    is_series = _is_series(features, labels, in_file_order)
    if is_series:
        marking = [c for c in marking if roles[c] == "identifier"]
        marking += [c for c in codes if _marks_recordings(codes[c], features, c)]
    for column in marking:
        if can_be_split(codes[column]):
            return Grouping("evident", group_codes(sheet, column), column)
    if is_series:
        return _blocks(in_file_order, labels, folds)

    # A series may have been shuffled, or sorted by something else, with its time column kept.
    for column, role in roles.items():
        if role == "counter" or ORDER_NAME.fullmatch(name_words(column)):
            order = _time_order(sheet, column, roles)
            if _is_series(features, labels, order):
                return _blocks(order, labels, folds, column)
    for column in marking:
        if any(name.fullmatch(name_words(column)) for name in (VEHICLE_NAME, DRIVE_NAME)):
            raise InputError("error.few_evident_groups", column=column, needed=folds + 1)
    return _copies(features) or Grouping("rows", in_file_order)


def _neighbours_agree(features: pd.DataFrame, groups: Integers) -> bool:
    """Whether the most similar row usually comes from the same group, far more than by chance."""
    from scipy.spatial import KDTree  # slow to import, and seldom needed

    # The first and the last groups, since a thin sample would lose each row's neighbours.
    rows = np.argsort(groups, kind="stable")
    half = _ROWS_EXAMINED // 2
    rows = np.r_[rows[:half], rows[half:][-half:]]
    points, own = features.iloc[rows, :10].rank(pct=True).fillna(0.5).to_numpy(), groups[rows]
    asked = np.arange(0, len(rows), 1 + len(rows) // 1000)
    first, second = KDTree(points).query(points[asked], k=2)[1].T
    nearest = np.where(first == asked, second, first)
    chance = float(((np.bincount(own) / len(own)) ** 2).sum())
    return bool((own[nearest] == own[asked]).mean() > (1 + chance) / 2)


def _time_order(sheet: Sheet, column: str, roles: dict[str, str]) -> Integers:
    """Row positions by time, drive by drive if a column names too few drives to split by."""
    values, unreadable = sheet.parse(column)
    keys = [sheet.cells[column].rank().to_numpy() if unreadable.any() else values]
    for pattern in (DRIVE_NAME, VEHICLE_NAME):
        named = [c for c in roles if pattern.fullmatch(name_words(c))]
        keys += [pd.factorize(sheet.cells[c])[0].astype(float) for c in named]
    return np.lexsort(keys)


def _blocks(order: Integers, labels: Labels, folds: int, column: str = "") -> Grouping:
    count = max(2 * folds, min(BLOCKS, len(order) // 20))
    # A series that was then sorted by label runs through time once in each class.
    by_label = np.count_nonzero(np.diff(labels[order])) == 1
    groups = np.empty(len(order), dtype=np.int64)
    for run in [order[labels[order] == label] for label in (0, 1)] if by_label else [order]:
        groups[run] = np.arange(len(run)) * count // len(run)
    return Grouping("blocks", groups, column)


def _is_series(features: pd.DataFrame, labels: Labels, order: Integers) -> bool:
    """Whether rows resemble their neighbours more than the label or a sorted column explains."""
    order = order[:_ROWS_EXAMINED]
    # Ranks within each class: sorting by label then leaves no trace, and nor does an outlier.
    ranks = features.iloc[order].groupby(labels[order]).rank(pct=True)
    ranks = ranks.loc[:, (ranks.nunique() > 10) & (ranks.std() > 0.1)].fillna(0.5)
    if ranks.empty:
        return False
    steps = ranks.groupby(labels[order]).diff().dropna()
    is_sorted = ((steps >= 0).mean() > 0.99) | ((steps <= 0).mean() > 0.99)
    ranks = ranks.loc[:, ~is_sorted]
    if ranks.empty:
        return False
    # Sorting by one feature gives its relatives a smooth trend, which is no sign of a series.
    if is_sorted.any():
        ranks = pd.concat(_without_trend(ranks[labels[order] == label]) for label in (0, 1))
    return bool(ranks.apply(pd.Series.autocorr).max() > max(0.6, 4 / np.sqrt(len(order))))


def _without_trend(values: pd.DataFrame) -> pd.DataFrame:
    powers = np.vander(np.linspace(-1, 1, len(values)), 4)
    trend: Floats = powers @ np.linalg.lstsq(powers, values.to_numpy())[0]
    return values - trend


def _marks_recordings(groups: Integers, features: pd.DataFrame, column: str) -> bool:
    """Whether a column holds still for long runs, and the features jump where it changes."""
    changes = np.diff(groups) != 0
    if changes.mean() > 1 / 10:
        return False
    others = features.drop(columns=column, errors="ignore").rank(pct=True)
    jumps: Floats = others.diff().abs().mean(axis=1).to_numpy()[1:]
    whole = column not in features or bool((features[column].dropna() % 1 == 0).all())
    return whole and bool(np.nanmedian(jumps[changes]) > max(0.12, 2 * np.nanmedian(jumps)))


def _copies(features: pd.DataFrame) -> Grouping | None:
    """Identical rows, unless the features are so coarse that rows coincide by chance."""
    groups, distinct = pd.factorize(pd.util.hash_pandas_object(features, index=False))
    if len(distinct) == len(features):
        return None
    possible = float(np.log(features.nunique().clip(lower=1)).sum())
    if possible < np.log(100 * len(distinct)):
        return None
    return Grouping("copies", np.asarray(groups, dtype=np.int64))
