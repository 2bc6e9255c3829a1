"""From a sheet to the checked rows. What is in doubt becomes a question, and all come at once."""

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
from lane_departure.inputs.column_names import name_says
from lane_departure.inputs.columns import (
    FEATURE_KINDS,
    FEW_VALUES,
    Role,
    category_values,
    feature_values,
    holds_numbers,
    role_of,
)
from lane_departure.inputs.grouping import (
    Grouping,
    group_codes,
    infer_grouping,
    moments,
    value_codes,
)
from lane_departure.inputs.labels import read_label
from lane_departure.inputs.leaks import clusters, refuse_giveaways, refuse_memory
from lane_departure.inputs.questions import Questions
from lane_departure.inputs.reader import read_sheet
from lane_departure.inputs.sheet import Sheet


def load_table(path: Path, settings: TableSettings) -> Tables:
    tables, questions = examine(read_sheet(path, settings.read), settings)
    if questions.asked:
        raise questions.as_error()
    return tables


def examine(sheet: Sheet, settings: TableSettings) -> tuple[Tables, Questions]:
    """Goes on after each question as if its answer were the one proposed, to find the next."""
    questions = Questions(settings)
    while True:
        try:
            return _load(sheet, questions.settings, questions), questions
        except InputError as error:
            if not questions.add(error):
                return {}, questions


def roles_of(sheet: Sheet, settings: TableSettings) -> dict[str, Role]:
    """Before the label and the group are looked for."""
    given = _given_roles(sheet, settings)
    roles = {}
    sheet = sheet.without(settings.missing, sheet.names)
    for name in sheet.names:
        role = given.get(name, "not_listed" if settings.features else "")
        if role == "feature" and not holds_numbers(sheet, name):
            role = "category"
        roles[name] = Role(role, "setting") if role else role_of(sheet, name)
    return roles


def _load(sheet: Sheet, settings: TableSettings, questions: Questions) -> Tables:
    given = _given_roles(sheet, settings)
    for name in filter(sheet.has_faults, sheet.names):  # Only what nothing reads may be broken.
        unread = given.get(name) == "ignored" or (settings.features and settings.label)
        if given.get(name) not in (None, "ignored") or not (
            unread or role_of(sheet, name).role in ("text", "identifier")
        ):
            sheet.refuse_faults(name)
    label, why = read_label(sheet, settings, set(given))
    labelled = ~np.isnan(label.values)
    left_out = sheet.skipped | dict.fromkeys(sheet.cells.index[~labelled], "no_label")
    if not labelled.all():
        sheet = replace(sheet, cells=sheet.cells[labelled])
        kinds = None if label.kinds is None else label.kinds[labelled]
        label = replace(label, values=label.values[labelled], kinds=kinds)
    labels = label.values.astype(np.int64)
    roles = roles_of(sheet, settings)
    roles[label.column] = Role("label", why)
    features = _features(sheet, roles, questions)

    grouping = _grouping(sheet, roles, features, labels, questions.settings)
    if grouping.kind == "evident":
        roles[grouping.column] = Role("group", "name")
    if not settings.features:
        refuse_giveaways(sheet.file, features, labels, grouping.groups)
    row_numbers = np.flatnonzero(labelled) + 1
    tables = account(features, label, grouping, row_numbers, roles, left_out, settings.folds)
    is_settled = grouping.kind in ("given", "clusters") or settings.independent_rows
    if not (is_settled or name_says(grouping.column, "vehicle", "drive")):
        keys = _possible_keys(sheet, roles)
        times = (name for name in roles if name_says(name, "order") and name not in features)
        periods = [(9.99 * moments(sheet, name)).astype(np.int64) for name in times]
        refuse_memory(sheet.file, features, labels, grouping, keys, periods, settings.folds)
    tables["dataset"] = tables["dataset"].assign(
        has_header=sheet.has_header, encoding=sheet.guess, hidden_rows=sheet.hidden
    )
    return tables


def _given_roles(sheet: Sheet, settings: TableSettings) -> dict[str, str]:
    named: dict[tuple[str, str], Sequence[str | None]] = {
        ("label", "label"): [settings.label],
        ("group", "group"): [settings.group],
        ("feature", "features"): settings.features or [],
        ("ignored", "ignore"): settings.ignore,
    }
    for coded in settings.missing if isinstance(settings.missing, dict) else ():
        sheet.find(coded, "missing")
    roles: dict[str, str] = {}
    for (role, setting), names in named.items():
        for column in (sheet.find(name, setting) for name in names if name is not None):
            if roles.setdefault(column, role) != role:
                raise InputError("error.two_roles", column=column)
    for column in (sheet.find(name, "categories") for name in settings.categories):
        if roles.get(column, "not_listed" if settings.features else "feature") == "feature":
            roles[column] = "category"
    return roles


def _features(sheet: Sheet, roles: dict[str, Role], questions: Questions) -> pd.DataFrame:
    columns: dict[str, object] = {}
    for name, (role, _) in roles.items():
        while role in FEATURE_KINDS and name not in columns:
            settings = questions.settings
            plain = sheet.without(settings.missing, [name])
            try:  # Asked here and now, or a wide table would be gone through once for each column.
                if role == "feature":
                    values = feature_values(plain, name)
                    refuse_codes(plain, name, values, settings.not_missing)
                columns[name] = values if role == "feature" else category_values(plain, name)
            except InputError as error:
                if "missing" not in error.proposed or not questions.add(error):
                    raise
    if not columns:
        raise InputError("error.no_features", file=sheet.file)
    return pd.DataFrame(columns, index=sheet.cells.index, copy=False)


def _grouping(
    sheet: Sheet,
    roles: dict[str, Role],
    features: pd.DataFrame,
    labels: Labels,
    settings: TableSettings,
) -> Grouping:
    if settings.group is not None:
        column = sheet.find(settings.group, "group")
        return Grouping("given", group_codes(sheet, column), column)
    if settings.clusters:
        return Grouping("clusters", clusters(features, settings.clusters))
    if settings.independent_rows:
        return Grouping("rows", np.arange(len(labels)))
    # A column that the settings leave out may still say which rows belong together.
    aside = [name for name in roles if name not in features and roles[name].role != "label"]
    return infer_grouping(sheet, aside, features, labels, settings.folds)


def _possible_keys(sheet: Sheet, roles: dict[str, Role]) -> dict[str, Integers]:
    """Columns of whole numbers or texts that repeat. A feature with few values is just that."""
    keys = {}
    for name, (role, reason) in roles.items():
        is_used = role in FEATURE_KINDS
        if role in ("label", "group", "empty") or (is_used and reason == "setting"):
            continue
        if not (name_says(name, "order") or np.nan_to_num(sheet.parse(name)[0][:1000] % 1).any()):
            sizes = np.bincount(codes := value_codes(sheet, name))
            # Recordings are of like length. The values of a measurement pile up, and thin out.
            is_even = len(sizes) > FEW_VALUES and sizes.max() <= 3 * np.median(sizes)
            if (is_even or not is_used) and 1 < len(sizes) <= len(codes) / 3:
                keys[name] = codes
    return keys
