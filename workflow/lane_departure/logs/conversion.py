"""The cells of a log, in its own units, signs and codes, to samples in ours."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.inputs.numbers import MISSING_WORDS
from lane_departure.inputs.sheet import Sheet, as_text, value_keys
from lane_departure.logs.clocks import clock_seconds, holds_clock
from lane_departure.logs.mapping import Mapping
from lane_departure.logs.settings import Source
from lane_departure.logs.sides import BOTH, SIDES, side_named
from lane_departure.logs.units import ONLY_FOR_CHECKS, UNITS

_OFF = {"0", "off", "false", "no", "none", "inactive", "invalid", "nowarning", "关", "否", "无"}
_ON = {"-1", "1", "2", "3", "on", "true", "yes", "active", "valid", "开", "是"}
_ON |= {"left", "right", "l", "r", "both", "hazard", "warning", "左", "右", "左转", "右转"}


def to_samples(sheet: Sheet, mapping: Mapping) -> pd.DataFrame:
    """The mapped quantities in SI units, NaN where a row has no reading, indexed like the sheet.

    `time_of_day` marks times without a date. `drive` and `vehicle` are "" if the log has none.
    A switch holds the bits of the sides that it is on for.
    """
    columns: dict[str, object] = {"drive": "", "vehicle": "", "time_of_day": False}
    columns["has_signal"] = "turn_signal" in mapping
    columns["unit_unstated"] = any(
        not source.unit and source.full_scale == 1 for source in mapping.get("speed", [])
    )
    for quantity, sources in mapping.items():
        column = str(sources[0].column)
        if quantity == "time":
            columns["time"], columns["time_of_day"] = seconds(sheet, sources)
        elif quantity in ("drive", "vehicle"):
            if quantity == "drive" or (sheet.text(column) != "").any():
                columns[quantity] = identifiers(sheet, column)
        elif UNITS.get(quantity):
            columns[quantity] = _measure(sheet, quantity, sources)
        else:
            columns[quantity] = _any_on([_switch(sheet, quantity, source) for source in sources])
    return pd.DataFrame(columns, index=sheet.cells.index)


def seconds(sheet: Sheet, sources: list[Source]) -> tuple[Floats, bool]:
    """And whether they are times of day."""
    column = str(sources[0].column)
    if len(sheet.cells) and sheet.is_text(column) and holds_clock(sheet.cells[column]):
        return clock_seconds(sheet, column)
    return _measure(sheet, "time", sources), False


def identifiers(sheet: Sheet, column: str) -> "pd.Series[str]":
    """A column of drive or vehicle names. `7.0`, as some exports write it, is `7`."""
    cells = sheet.text(column)
    sheet.refuse(column, (cells == "").to_numpy(), "drives.error.no_identifier")
    return cells.str.replace(r"^(\d+)[.,]0$", r"\1", regex=True)


def _measure(sheet: Sheet, quantity: str, sources: list[Source]) -> Floats:
    """Of several columns, the first with a value counts."""
    values = np.full(len(sheet.cells), np.nan)
    for source in sources:
        column = str(source.column)
        lenient = quantity in ONLY_FOR_CHECKS and not source.missing
        raw = sheet.parse(column)[0] if lenient else sheet.numbers(column, source.missing)
        factor = UNITS[quantity][source.unit] if source.unit else 1.0
        scaled = _within(raw, source) * (source.sign * factor / source.full_scale)
        values = np.where(np.isnan(values), scaled, values)
    return values


def _within(raw: Floats, source: Source) -> Floats:
    lowest, highest = source.valid or (-np.inf, np.inf)
    return np.where((raw >= lowest) & (raw <= highest), raw, np.nan)


def _any_on(switches: list[Floats]) -> Floats:
    bits = np.bitwise_or.reduce(np.nan_to_num(switches).astype(np.int8))
    return np.where(np.isnan(switches).all(axis=0), np.nan, bits)


def _switch(sheet: Sheet, quantity: str, source: Source) -> Floats:
    """Its sides, 0, or NaN without a reading. A value that could mean either stops the run."""
    column = str(source.column)
    codes, distinct = pd.factorize(sheet.cells[column], use_na_sentinel=False)
    spelt = as_text(pd.Series(distinct))
    keys = value_keys(spelt, sheet.decimal or "point")
    numbers = np.asarray(pd.to_numeric(keys, errors="coerce"), dtype=np.float64)

    def among(values: list[float | str] | list[str]) -> "pd.Series[bool]":
        listed = value_keys(pd.Series([str(value) for value in values], dtype="str"))
        return keys.str.replace("_", "").isin(listed.str.replace("_", ""))

    absent = keys.isin((MISSING_WORDS | {"sna"}) - _OFF) | among(source.missing)
    absent |= ~np.isnan(numbers) & np.isnan(_within(numbers, source))
    on = among(source.on_values) if source.on_values else keys.isin(_ON)
    if source.on_values:
        on |= keys.isin({"true", "on", "yes"}) & ("true" in source.on_values)  # as YAML reads them
    elif source.valid:
        on |= ~np.isnan(numbers) & (numbers != 0)
    unclear = (~(absent | on | keys.isin(_OFF))).to_numpy()
    if unclear.any() and not source.on_values:
        first = int(unclear[codes].argmax())
        raise InputError(
            "drives.error.switch_code",
            file=sheet.file,
            line=int(sheet.cells.index[first]),
            column=column,
            value=spelt[codes[first]],
            values=sorted(filter(None, spelt)),
            setting=quantity.replace("warning:", "warnings.")
            if ":" in quantity
            else f"columns.{quantity}",
        )
    own_side = SIDES.get(source.side or "", BOTH)
    sides = [own_side if source.side else side_named(word) for word in spelt]
    return np.where(absent, np.nan, on * np.array(sides))[codes]
