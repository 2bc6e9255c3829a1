"""The checked rows, and the tables that account for every row and column."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Integers, Labels, Tables
from lane_departure.core.errors import InputError
from lane_departure.core.fonts import can_draw
from lane_departure.core.rows import FEATURE_PREFIX
from lane_departure.inputs.columns import Role
from lane_departure.inputs.grouping import Grouping
from lane_departure.inputs.labels import Label


def account(
    features: pd.DataFrame,
    label: Label,
    grouping: Grouping,
    numbers: Integers,
    roles: dict[str, Role],
    left_out: dict[int, str],
    folds: int,
) -> Tables:
    """`features` is indexed by line; `numbers` counts data rows from 1."""
    labels = label.values.astype(np.int64)
    _require_enough(label, labels, grouping, folds)
    lines = features.index.to_numpy()
    rows = pd.DataFrame({"row": numbers, "line": lines, "label": labels, "group": grouping.groups})
    if label.kinds is not None:
        rows["kind"] = label.kinds
    gap_rows, gap_columns = np.nonzero(features.isna().to_numpy())
    categories = features.select_dtypes("category")
    gaps = dict(features.isna().sum().items()) | dict((categories == "").sum().items())
    words = {name: "".join(categories[name].cat.categories) for name in categories}
    words[label.column] = label.positive + label.negative
    dataset = {
        "rows": len(rows),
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
    return {
        "rows": rows.join(features.add_prefix(FEATURE_PREFIX).reset_index(drop=True)),
        "dataset": pd.DataFrame([dataset]),
        "columns": pd.DataFrame(
            [
                (name, *role, gaps.get(name, 0), can_draw(name + words.get(name, "")))
                for name, role in roles.items()
            ],
            columns=["column", "role", "reason", "missing", "legible"],
        ),
        "left_out": pd.DataFrame(sorted(left_out.items()), columns=["line", "reason"]),
        "missing_cells": pd.DataFrame(
            {
                "row": numbers[gap_rows],
                "line": lines[gap_rows],
                "feature": features.columns[gap_columns],
            }
        ),
    }


def _require_enough(label: Label, labels: Labels, grouping: Grouping, folds: int) -> None:
    """Each class must reach the test rows and every fold."""
    for value, spelt in ((1, label.positive), (0, label.negative)):
        where = {"column": label.column, "value": spelt, "folds": folds}
        if (count := int((labels == value).sum())) < 2 * folds:
            raise InputError("error.few_rows", count=count, needed=2 * folds, **where)
        if (count := len(pd.unique(grouping.groups[labels == value]))) <= folds:
            in_blocks = grouping.kind in ("blocks", "clusters", "copies")
            key = "error.few_blocks" if in_blocks else "error.few_groups"
            raise InputError(key, count=count, needed=folds + 1, **where)
