"""The checked rows, and the tables that account for every row and column."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lane_departure.arrays import Integers, Labels, Tables
from lane_departure.errors import InputError
from lane_departure.fonts import can_draw
from lane_departure.inputs.grouping import Grouping
from lane_departure.inputs.labels import Label
from lane_departure.rows import FEATURE_PREFIX
from lane_departure.wording.catalogue import Words


def load_frames(frames: pd.DataFrame, names: list[str], folds: int) -> Tables:
    """The frames that the drive logs gave, as rows grouped by vehicle."""
    for name in sorted(set(names) - set(frames.columns)):
        raise InputError("error.no_log_feature", name=name)
    roles = {name: "feature" if frames[name].notna().any() else "empty" for name in names}
    numbers = np.arange(1, len(frames) + 1)
    features = frames[[name for name in names if roles[name] == "feature"]].set_axis(numbers)
    label = Label("departure", "1", "0", True, frames["departure"].to_numpy(np.float64))
    grouping = Grouping("given", np.asarray(pd.factorize(frames["vehicle"])[0]), "vehicle")
    roles |= {"departure": "label", "vehicle": "group"}
    tables = account(features, label, grouping, numbers, roles, {}, folds)
    tables["dataset"] = tables["dataset"].assign(has_header=True, encoding="")
    return tables


def account(
    features: pd.DataFrame,
    label: Label,
    grouping: Grouping,
    numbers: Integers,
    roles: dict[str, str],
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
        "groups": rows["group"].nunique(),
    }
    return {
        "rows": rows.join(features.add_prefix(FEATURE_PREFIX).reset_index(drop=True)),
        "dataset": pd.DataFrame([dataset]),
        "columns": pd.DataFrame(
            [
                (name, role, gaps.get(name, 0), can_draw(name + words.get(name, "")))
                for name, role in roles.items()
            ],
            columns=["column", "role", "missing", "legible"],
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


def reading_notices(tables: Mapping[str, pd.DataFrame], words: Words) -> list[str]:
    """What the user must be told about how the names were read, and can be shown."""
    data, columns = tables["dataset"].iloc[0], tables["columns"]
    illegible = list(columns.loc[~columns["legible"], "column"])
    notices = [
        data["encoding"] and words("input.encoding", file=data["file"], encoding=data["encoding"]),
        illegible and words("input.illegible", columns=words.series(illegible)),
    ]
    return [notice for notice in notices if notice]


def _require_enough(label: Label, labels: Labels, grouping: Grouping, folds: int) -> None:
    """Each class must reach the test rows and every fold."""
    for value, spelt in ((1, label.positive), (0, label.negative)):
        where = {"column": label.column, "value": spelt, "folds": folds}
        if (count := int((labels == value).sum())) < 2 * folds:
            raise InputError("error.few_rows", count=count, needed=2 * folds, **where)
        if (count := len(np.unique(grouping.groups[labels == value]))) <= folds:
            in_blocks = grouping.kind in ("blocks", "copies")
            key = "error.few_blocks" if in_blocks else "error.few_groups"
            raise InputError(key, count=count, needed=folds + 1, **where)
