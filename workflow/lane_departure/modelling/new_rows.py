"""Reads the rows that a trained model is to score."""

from collections.abc import Collection

import pandas as pd

from lane_departure.core.errors import InputError
from lane_departure.inputs.columns import feature_values
from lane_departure.inputs.sheet import Codes, Sheet


def read_features(
    sheet: Sheet, names: list[str], categories: Collection[str], codes: Codes = ()
) -> pd.DataFrame:
    """The named columns: as text for `categories`, else as numbers."""
    if missing := [name for name in names if not sheet.has(name)]:
        raise InputError("error.features_missing", file=sheet.file, missing=missing)
    # Without a header, f1 is merely the first column; one more in front would shift them all.
    if not sheet.has_header and len(sheet.names) > len(names) + 1:
        raise InputError("error.new_needs_header", file=sheet.file, columns=names)
    for line in (line for line, reason in sheet.skipped.items() if reason == "cut_off"):
        raise InputError("error.cut_off", file=sheet.file, line=line)
    columns = {name: sheet.find(name, "new") for name in names}
    plain = sheet.without(codes, list(columns.values()))
    for column in columns.values():
        plain.refuse_faults(column)
    values = {
        name: plain.text(column) if name in categories else feature_values(plain, column)
        for name, column in columns.items()
    }
    return pd.DataFrame(values, index=sheet.cells.index, copy=False)
