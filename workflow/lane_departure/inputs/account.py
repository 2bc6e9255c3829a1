"""Builds the table of checked rows, and the tables that account for every row and column."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Integers, Labels, Tables
from lane_departure.core.errors import InputError
from lane_departure.core.fonts import can_draw
from lane_departure.core.rows import FEATURE_PREFIX
from lane_departure.inputs.columns import Role
from lane_departure.inputs.grouping import Grouping
from lane_departure.inputs.labels import Label


def checked_tables(
    features: pd.DataFrame,
    label: Label,
    grouping: Grouping,
    numbers: Integers,
    roles: dict[str, Role],
    left_out: dict[int, str],
    folds: int,
) -> Tables:
    """Return the tables `rows`, `dataset`, `columns`, `left_out` and `missing_cells`.

    Args:
        features: One row for each labelled row, indexed by its line in the file.
        label: The label of those rows. None of its values may be NaN.
        grouping: The group of each of those rows.
        numbers: Each row's number among the file's data rows, counted from 1.
        roles: The role of every column of the file, by its name.
        left_out: The reason why each other line is not used, by line number.
        folds: The number of folds. `InputError` is raised if a class is too small for them.
    """
    labels = label.values.astype(np.int64)
    _require_enough(label, labels, grouping, folds)
    lines = features.index.to_numpy()
    rows = pd.DataFrame({"row": numbers, "line": lines, "label": labels, "group": grouping.groups})
    if label.kinds is not None:
        rows["kind"] = label.kinds
    return {
        "rows": rows.join(features.add_prefix(FEATURE_PREFIX).reset_index(drop=True)),
        "dataset": _dataset_table(features, label, labels, grouping),
        "columns": _columns_table(features, label, roles),
        "left_out": pd.DataFrame(sorted(left_out.items()), columns=["line", "reason"]),
        "missing_cells": _missing_cells_table(features, numbers),
    }


def _require_enough(label: Label, labels: Labels, grouping: Grouping, folds: int) -> None:
    """Raise `InputError` unless each class can reach the test rows and every fold."""
    for value, spelling in ((1, label.positive), (0, label.negative)):
        details = {"column": label.column, "value": spelling, "folds": folds}
        in_class = labels == value
        row_count = int(in_class.sum())
        if row_count < 2 * folds:
            raise InputError("error.few_rows", count=row_count, needed=2 * folds, **details)
        group_count = len(pd.unique(grouping.groups[in_class]))
        if group_count <= folds:
            in_blocks = grouping.kind in ("blocks", "clusters", "copies")
            key = "error.few_blocks" if in_blocks else "error.few_groups"
            raise InputError(key, count=group_count, needed=folds + 1, **details)


def _dataset_table(
    features: pd.DataFrame, label: Label, labels: Labels, grouping: Grouping
) -> pd.DataFrame:
    """Return a table with a single row, which sums up the data."""
    summary = {
        "rows": len(features),
        "positives": int(labels.sum()),
        "feature_count": features.shape[1],
        "label_column": label.column,
        "positive": label.positive,
        "negative": label.negative,
        "means_departure": label.means_departure,
        "grouping": grouping.kind,
        "group_column": grouping.column,
        "groups": np.count_nonzero(np.bincount(grouping.groups)),
    }
    return pd.DataFrame([summary])


def _columns_table(features: pd.DataFrame, label: Label, roles: dict[str, Role]) -> pd.DataFrame:
    """Return one row for each column of the file.

    A column is `legible` if the figures' fonts can draw its name and the names of its values.
    """
    categories = features.select_dtypes("category")
    missing_counts = dict(features.isna().sum().items())
    # In a column of categories, an empty cell is the category "" and not NaN.
    missing_counts.update((categories == "").sum().items())
    value_names = {name: "".join(categories[name].cat.categories) for name in categories}
    value_names[label.column] = label.positive + label.negative
    rows = []
    for name, (role, reason) in roles.items():
        legible = can_draw(name + value_names.get(name, ""))
        rows.append((name, role, reason, missing_counts.get(name, 0), legible))
    return pd.DataFrame(rows, columns=["column", "role", "reason", "missing", "legible"])


def _missing_cells_table(features: pd.DataFrame, numbers: Integers) -> pd.DataFrame:
    """Return one row for each cell of a numeric feature that has no value."""
    row_positions, column_positions = np.nonzero(features.isna().to_numpy())
    return pd.DataFrame(
        {
            "row": numbers[row_positions],
            "line": features.index.to_numpy()[row_positions],
            "feature": features.columns[column_positions],
        }
    )
