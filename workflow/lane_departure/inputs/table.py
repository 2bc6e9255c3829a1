"""From a sheet to the checked rows, with an account of every row and column."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lane_departure.arrays import Integers, Tables
from lane_departure.errors import InputError
from lane_departure.inputs.columns import feature_values, reason_to_set_aside
from lane_departure.inputs.grouping import Grouping, group_codes, infer_grouping
from lane_departure.inputs.labels import Label, read_label
from lane_departure.inputs.reader import read_sheet
from lane_departure.inputs.sheet import Sheet
from lane_departure.modelling.requirements import require_enough
from lane_departure.rows import FEATURE_PREFIX
from lane_departure.schema import TableSettings


def load_table(path: Path, settings: TableSettings) -> Tables:
    sheet = read_sheet(path, settings.read)
    group = None if settings.group is None else sheet.find(settings.group, "group")
    listed = [sheet.find(name, "features") for name in settings.features or []]
    label = read_label(sheet, settings.label, settings.positive, {*listed, group or ""})
    for column in {label.column, group} & {*listed} | {label.column} & {group}:
        raise InputError("error.two_roles", column=column)

    roles = {
        name: _role(sheet, name, listed)
        for name in sheet.names
        if name not in (label.column, group)
    }
    features = pd.DataFrame(
        {name: feature_values(sheet, name) for name, role in roles.items() if role == "feature"},
        index=sheet.cells.index,
    )
    labelled = ~np.isnan(label.values)
    left_out = sheet.skipped | dict.fromkeys(sheet.cells.index[~labelled], "no_label")
    if not labelled.all():
        sheet, features = replace(sheet, cells=sheet.cells[labelled]), features[labelled]
        label = replace(label, values=label.values[labelled])
    if features.empty:
        raise InputError("error.no_features", file=sheet.file)

    if group is not None:
        grouping = Grouping("given", group_codes(sheet, group), group)
    elif settings.independent_rows:
        grouping = Grouping("rows", np.arange(len(features)))
    else:
        # Each unlisted column as it would be judged with no list, so that identifiers stand out.
        others = {n: _role(sheet, n, []) if listed else roles[n] for n in roles if n not in listed}
        grouping = infer_grouping(sheet, others, features, label.values.astype(int), settings.folds)
    roles[label.column] = "label"
    if grouping.kind in ("given", "evident"):
        roles[grouping.column] = "group"
        features = features.drop(columns=grouping.column, errors="ignore")
    roles = {name: roles[name] for name in sheet.names}
    numbers = np.flatnonzero(labelled) + 1
    tables = account(features, label, grouping, numbers, roles, left_out, settings.folds)
    tables["dataset"]["has_header"] = sheet.has_header
    return tables


def load_frames(frames: pd.DataFrame, names: list[str], folds: int) -> Tables:
    """The frames that the drive logs gave, as rows grouped by vehicle."""
    for name in sorted(set(names) - set(frames.columns)):
        raise InputError("error.no_log_feature", name=name)
    roles = {name: "feature" if frames[name].notna().any() else "empty" for name in names}
    numbers = np.arange(1, len(frames) + 1)
    features = frames[[name for name in names if roles[name] == "feature"]].set_axis(numbers)
    label = Label("departure", "1", "0", frames["departure"].to_numpy(np.float64))
    grouping = Grouping("given", np.asarray(pd.factorize(frames["vehicle"])[0]), "vehicle")
    roles |= {"departure": "label", "vehicle": "group"}
    tables = account(features, label, grouping, numbers, roles, {}, folds)
    tables["dataset"]["has_header"] = True
    return tables


def _role(sheet: Sheet, name: str, listed: list[str]) -> str:
    if listed:
        return "feature" if name in listed else "not_listed"
    return reason_to_set_aside(sheet, name) or "feature"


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
    require_enough(labels, grouping.groups, folds, grouping.kind)
    lines = features.index.to_numpy()
    rows = pd.DataFrame({"row": numbers, "line": lines, "label": labels, "group": grouping.groups})
    gap_rows, gap_columns = np.nonzero(features.isna().to_numpy())
    gaps = features.isna().sum()
    dataset = {
        "rows": len(rows),
        "positives": int(labels.sum()),
        "feature_count": features.shape[1],
        "label_column": label.column,
        "positive": label.positive,
        "negative": label.negative,
        "grouping": grouping.kind,
        "group_column": grouping.column,
        "groups": rows["group"].nunique(),
    }
    return {
        "rows": rows.join(features.add_prefix(FEATURE_PREFIX).reset_index(drop=True)),
        "dataset": pd.DataFrame([dataset]),
        "columns": pd.DataFrame(
            [(name, role, gaps.get(name, 0)) for name, role in roles.items()],
            columns=["column", "role", "missing"],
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
