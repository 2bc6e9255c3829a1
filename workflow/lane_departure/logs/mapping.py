"""A log in its own columns, units and signs to samples in ours."""

import re

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.inputs.sheet import Sheet, name_key
from lane_departure.logs.settings import UNITS, LogFormat, Source

REQUIRED = ("time", "left", "right", "speed")
QUANTITIES = ("drive", "vehicle", *UNITS)

_SIGNAL_OFF = ("off", "false", "no", "关", "否", "无")
_SIGNAL_ON = (
    "on",
    "true",
    "yes",
    "left",
    "right",
    "l",
    "r",
    "both",
    "hazard",
    "开",
    "是",
    "左",
    "右",
)
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")


def to_samples(sheet: Sheet, log_format: LogFormat, label: str) -> pd.DataFrame:
    """Every quantity in SI units, NaN where the log lacks it, indexed like the sheet.

    A log with no column of drives is one drive, called `label`. An unknown vehicle is "".
    """
    sources = find_sources(sheet, log_format)
    samples = pd.DataFrame(
        {quantity: _measure(sheet, quantity, sources[quantity]) for quantity in UNITS},
        index=sheet.cells.index,
    )
    samples["drive"], samples["vehicle"] = label, ""
    for quantity in ("drive", "vehicle"):
        for source in sources[quantity]:
            column = str(source.column)
            if quantity == "drive" or (sheet.cells[column] != "").any():
                samples[quantity] = identifiers(sheet, column)
    if sources["drive"] and not log_format.drives_span_files:
        samples["drive"] = label + "/" + samples["drive"]
    return samples


def find_sources(sheet: Sheet, log_format: LogFormat) -> dict[str, list[Source]]:
    """For each quantity, the columns that hold it, under the names that the sheet gives them."""
    found = {}
    for quantity in QUANTITIES:
        mapped = getattr(log_format.columns, quantity)
        if isinstance(mapped, int | str):
            mapped = [Source(column=mapped)]
        setting = f"log_format.columns.{quantity}"
        found[quantity] = [
            source.model_copy(update={"column": find_column(sheet, source.column, setting)})
            for source in mapped or _under_own_name(sheet, quantity)
        ]
    if absent := [quantity for quantity in REQUIRED if not found[quantity]]:
        raise InputError("drives.error.unmapped", file=sheet.file, absent=absent, found=sheet.names)
    return found


def find_column(sheet: Sheet, column: int | str, setting: str) -> str:
    """The column with this name or, for a number, at this position."""
    # On the command line a position arrives as text.
    if isinstance(column, str) and (sheet.has(column) or not column.isdecimal()):
        return sheet.find(column, setting)
    if not 1 <= int(column) <= len(sheet.names):
        raise InputError(
            "drives.error.no_position",
            file=sheet.file,
            setting=setting,
            position=column,
            count=len(sheet.names),
        )
    return sheet.names[int(column) - 1]


def identifiers(sheet: Sheet, column: str) -> "pd.Series[str]":
    """A column of drive or vehicle names. `7.0`, as some exports write it, is `7`."""
    cells = sheet.cells[column]
    sheet.refuse(column, (cells == "").to_numpy(), "drives.error.no_identifier")
    return cells.str.replace(r"^(\d+)[.,]0$", r"\1", regex=True)


def _under_own_name(sheet: Sheet, quantity: str) -> list[Source]:
    # "Turn Signal" must not be passed over: every lane change would become a departure.
    spellings = {quantity.replace("_", joint) for joint in ("_", "-", ".", "")}
    names = [name for name in sheet.names if name_key(name.removesuffix(" (2)")) in spellings]
    if len(names) > 1:
        raise InputError("drives.error.two_columns", file=sheet.file, name=quantity, found=names)
    return [Source(column=name) for name in names]


def _measure(sheet: Sheet, quantity: str, sources: list[Source]) -> Floats:
    """Of several columns the first with a value counts; of several turn signals, any that is on."""
    values = np.full(len(sheet.cells), np.nan)
    for source in sources:
        if quantity == "turn_signal":
            values = np.fmax(values, _signal(sheet, source))
        else:
            values = np.where(np.isnan(values), _converted(sheet, quantity, source), values)
    return values


def _converted(sheet: Sheet, quantity: str, source: Source) -> Floats:
    column = str(source.column)
    if quantity == "time" and _ISO_TIME.match(sheet.cells[column].max()):
        return _clock_seconds(sheet, column)
    factor = UNITS[quantity][source.unit] if source.unit else 1.0
    return _raw(sheet, source) * (source.sign * factor / source.full_scale)


def _raw(sheet: Sheet, source: Source, words: tuple[str, ...] = ()) -> Floats:
    values = sheet.numbers(str(source.column), [*source.missing, *words])
    lowest, highest = source.valid or (-np.inf, np.inf)
    return np.where((values >= lowest) & (values <= highest), values, np.nan)


def _signal(sheet: Sheet, source: Source) -> Floats:
    cells = sheet.cells[str(source.column)]
    if source.on_values:
        return np.where(cells.str.lower().isin([v.lower() for v in source.on_values]), 1.0, 0.0)
    said_on, said_off = (cells.str.lower().isin(words) for words in (_SIGNAL_ON, _SIGNAL_OFF))
    codes = _raw(sheet, source, tuple(cells[said_on | said_off].unique()))
    return np.select([said_on, said_off], [1.0, 0.0], default=np.abs(np.sign(codes)))


def _clock_seconds(sheet: Sheet, column: str) -> Floats:
    cells = sheet.cells[column]
    moments = pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce")
    sheet.refuse(column, (moments.isna() & (cells != "")).to_numpy(), "drives.error.not_a_time")
    return np.asarray((moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds(), dtype=np.float64)
