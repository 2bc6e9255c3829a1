"""Reads the rows that a trained model is to score."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from lane_departure.core.errors import InputError
from lane_departure.core.schema import TableSettings
from lane_departure.inputs.columns import feature_values
from lane_departure.inputs.reader import read_sheet
from lane_departure.inputs.sheet import Sheet


def read_features(
    path: Path, names: list[str], categories: Collection[str], settings: TableSettings
) -> tuple[Sheet, pd.DataFrame]:
    """The sheet as it is, and the named columns: as text for `categories`, else as numbers."""
    sheet = read_sheet(path, settings.read)
    if missing := [name for name in names if not sheet.has(name)]:
        raise InputError("error.features_missing", file=sheet.file, missing=missing)
    # Without a header, f1 is merely the first column; one more in front would shift them all.
    if not sheet.has_header and len(sheet.names) > len(names) + 1:
        raise InputError("error.new_needs_header", file=sheet.file, columns=names)
    for line in (line for line, reason in sheet.skipped.items() if reason == "cut_off"):
        raise InputError("error.cut_off", file=sheet.file, line=line)
    columns = {name: sheet.find(name, "new") for name in names}
    plain = sheet.without(settings.missing, list(columns.values()))
    for column in columns.values():
        plain.refuse_faults(column)
    values = {
        name: plain.cells[column] if name in categories else feature_values(plain, column)
        for name, column in columns.items()
    }
    return sheet, pd.DataFrame(values, index=sheet.cells.index)
