"""The checked rows, and the tables that account for every row and column."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Integers, Labels, Tables
from lane_departure.core.errors import InputError
from lane_departure.core.fonts import can_draw
from lane_departure.core.rows import FEATURE_PREFIX
from lane_departure.core.schema import TableSettings
from lane_departure.inputs.columns import Role
from lane_departure.inputs.grouping import Grouping
from lane_departure.inputs.labels import Label


def load_frames(frames: pd.DataFrame, usual: Sequence[str], settings: TableSettings) -> Tables:
    """The frames that the drive logs gave, as rows grouped by vehicle."""
    for name in sorted({*(settings.features or []), *settings.ignore} - set(usual)):
        raise InputError("error.no_log_feature", name=name)
    names = [name for name in settings.features or usual if name not in settings.ignore]
    roles = {name: "feature" if frames[name].notna().any() else "empty" for name in names}
    if roles.get("heading") == "empty":  # Few logs have it, so its absence is no news.
        names.remove("heading")
        del roles["heading"]
    numbers = frames["row"].to_numpy()
    features = frames[[name for name in names if roles[name] == "feature"]].set_axis(numbers)
    label = Label("departure", "1", "0", True, frames["departure"].to_numpy(np.float64))
    grouping = Grouping("given", np.asarray(pd.factorize(frames["vehicle"])[0]), "vehicle")
    roles |= {"departure": "label", "vehicle": "group"}
    made = {name: Role(role, "from_logs") for name, role in roles.items()}
    tables = account(features, label, grouping, numbers, made, {}, settings.folds)
    tables["dataset"] = tables["dataset"].assign(has_header=True, encoding="", hidden_rows=0)
    return tables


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
