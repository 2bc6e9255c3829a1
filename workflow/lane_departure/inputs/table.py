"""From a sheet to the checked rows, with an account of every row and column."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Integers, Labels, Tables
from lane_departure.core.errors import InputError
from lane_departure.core.schema import TableSettings
from lane_departure.inputs.account import account
from lane_departure.inputs.codes import refuse_codes
from lane_departure.inputs.columns import (
    FEATURE_KINDS,
    category_values,
    feature_values,
    holds_numbers,
    kind_of,
)
from lane_departure.inputs.grouping import (
    Grouping,
    group_codes,
    infer_grouping,
)
from lane_departure.inputs.labels import read_label
from lane_departure.inputs.leaks import clocks, is_key, refuse_event_notes
from lane_departure.inputs.reader import read_sheet
from lane_departure.inputs.resemblance import is_series
from lane_departure.inputs.sheet import Sheet


def load_table(path: Path, settings: TableSettings) -> Tables:
    sheet = read_sheet(path, settings.read)
    given = _given_roles(sheet, settings)
    for name in sheet.names:
        needed = given.get(name, "not_listed" if settings.features and settings.label else "")
        if needed not in ("ignored", "not_listed") and sheet.has_faults(name):
            _refuse_faults(sheet, name, needed)
    label = read_label(sheet, settings, set(given))
    labelled = ~np.isnan(label.values)
    left_out = sheet.skipped | dict.fromkeys(sheet.cells.index[~labelled], "no_label")
    if not labelled.all():
        sheet = replace(sheet, cells=sheet.cells[labelled])
        label = replace(label, values=label.values[labelled])
    labels = label.values.astype(np.int64)

    group = next((name for name, role in given.items() if role == "group"), None)
    groups = None if group is None else group_codes(sheet, group)
    others = [name for name in sheet.names if name not in (label.column, group)]
    sheet = sheet.without(settings.missing, others)
    kinds = {name: _kind(sheet, name, given.get(name) == "listed") for name in others}
    chosen = [
        name for name in others if given.get(name) == ("listed" if settings.features else None)
    ]
    features = _features(sheet, {name: kinds[name] for name in chosen}, settings.not_missing)
    in_series = is_series(features, labels, np.arange(len(labels)))
    if not settings.features:
        kinds |= _false_features(sheet.file, features, labels, groups, in_series)
        features = features[[name for name in features.columns if kinds[name] in FEATURE_KINDS]]
    if features.empty:
        raise InputError("error.no_features", file=sheet.file)

    if groups is not None:
        grouping = Grouping("given", groups, group or "")
    elif settings.independent_rows:
        grouping = Grouping("rows", np.arange(len(labels)))
    else:
        # A column that the settings leave out may still say which rows belong together.
        aside = {name: kind for name, kind in kinds.items() if name not in features}
        grouping = infer_grouping(sheet, aside, features, labels, settings.folds, in_series)

    roles = {n: kinds[n] if n in chosen else given.get(n, "not_listed") for n in sheet.names}
    roles[label.column] = "label"
    if grouping.kind in ("given", "evident"):
        roles[grouping.column] = "group"
    row_numbers = np.flatnonzero(labelled) + 1
    tables = account(features, label, grouping, row_numbers, roles, left_out, settings.folds)
    tables["dataset"] = tables["dataset"].assign(has_header=sheet.has_header, encoding=sheet.guess)
    return tables


def _given_roles(sheet: Sheet, settings: TableSettings) -> dict[str, str]:
    named: dict[tuple[str, str], Sequence[str | None]] = {
        ("label", "label"): [settings.label],
        ("group", "group"): [settings.group],
        ("listed", "features"): settings.features or [],
        ("ignored", "ignore"): settings.ignore,
    }
    for coded in settings.missing if isinstance(settings.missing, dict) else ():
        sheet.find(coded, "missing")
    roles: dict[str, str] = {}
    for (role, setting), names in named.items():
        for column in (sheet.find(name, setting) for name in names if name is not None):
            if roles.setdefault(column, role) != role:
                raise InputError("error.two_roles", column=column)
    return roles


def _refuse_faults(sheet: Sheet, name: str, role: str) -> None:
    """Only free text and identifiers, which nothing reads, may hold a broken formula."""
    if role or kind_of(sheet, name) not in ("text", "identifier"):
        sheet.refuse_faults(name)


def _kind(sheet: Sheet, name: str, listed: bool) -> str:
    if listed:
        return "feature" if holds_numbers(sheet, name) else "category"
    return kind_of(sheet, name)


def _features(sheet: Sheet, kinds: dict[str, str], measured: list[float]) -> pd.DataFrame:
    columns: dict[str, object] = {}
    for name, kind in kinds.items():
        if kind == "category":
            columns[name] = category_values(sheet, name)
        elif kind == "feature":
            columns[name] = values = feature_values(sheet, name)
            refuse_codes(sheet, name, values, measured)
    return pd.DataFrame(columns, index=sheet.cells.index)


def _false_features(
    file: str, features: pd.DataFrame, labels: Labels, groups: Integers | None, in_series: bool
) -> dict[str, str]:
    """The kind, `key` or `clock`, of each column that would leak."""
    numbers = features.select_dtypes("number")
    found = {}
    for name in map(str, features.columns):
        column = features[name]
        if name not in numbers:
            refuse_event_notes(file, column, labels)
        # What holds for a whole group, such as its driver's age, cannot cross the split.
        if groups is not None and column.groupby(groups).nunique().max() <= 1:
            numbers = numbers.drop(columns=name, errors="ignore")
        elif is_key(column, numbers.drop(columns=name, errors="ignore"), labels, in_series):
            found[name] = "key"
    numbers = numbers.drop(columns=list(found), errors="ignore")
    return found | dict.fromkeys(clocks(file, numbers, labels, in_series), "clock")
