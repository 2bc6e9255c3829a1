"""The cells of a log, in its own units, signs and codes, to samples in ours."""

from typing import Any

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.inputs.number_cells import parse_numbers
from lane_departure.inputs.sheet import Sheet, as_text
from lane_departure.logs.recordings.clocks import clock_seconds, holds_clock
from lane_departure.logs.recordings.mapping import Mapping
from lane_departure.logs.recordings.mapping_evidence import MappingEvidence, setting_of
from lane_departure.logs.recordings.switches import any_on, meaning_of
from lane_departure.logs.settings import Source
from lane_departure.logs.units import ONLY_FOR_CHECKS, UNITS


def to_samples(sheet: Sheet, mapping: Mapping, findings: MappingEvidence) -> pd.DataFrame:
    """The mapped quantities in SI units, NaN where a row has no reading, indexed like the sheet.

    `time_of_day` marks times without a date. `drive` and `vehicle` are there if the log has them.
    A switch holds the bits of the sides that it is on for.
    """
    columns = marks_of(mapping)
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
            columns[quantity] = any_on([_switch(sheet, quantity, s, findings) for s in sources])
    return pd.DataFrame(columns, index=sheet.cells.index, copy=False)


def marks_of(mapping: Mapping) -> dict[str, Any]:
    """What holds for every sample of a file, unless its columns say otherwise."""
    speeds = mapping.get("speed", [])
    return {
        "time_of_day": False,
        "has_signal": "turn_signal" in mapping,
        "unit_unstated": any(not source.unit and source.full_scale == 1 for source in speeds),
        "of_other_signal": mapping.keys().isdisjoint(("left", "right", "offset")),
    }


def in_si_units(raw: Floats, quantity: str, source: Source) -> Floats:
    if source.valid:
        raw = np.where((raw >= source.valid[0]) & (raw <= source.valid[1]), raw, np.nan)
    unit = UNITS[quantity][source.unit] if source.unit else 1.0
    factor = source.sign * unit / source.full_scale
    return raw if factor == 1 else raw * factor


def seconds(sheet: Sheet, sources: list[Source]) -> tuple[Floats, bool]:
    """And whether they are times of day."""
    column = str(sources[0].column)
    if len(sheet.cells) and sheet.is_text(column) and holds_clock(sheet.cells[column]):
        return clock_seconds(sheet, column)
    return _measure(sheet, "time", sources), False


def identifiers(sheet: Sheet, column: str) -> "pd.Series[Any]":
    """A column of drive or vehicle names. `7.0`, as some exports write it, is `7`."""
    which, distinct = pd.factorize(sheet.cells[column], use_na_sentinel=False)
    names = as_text(pd.Series(distinct)).str.replace(r"^(\d+)[.,]0$", r"\1", regex=True)
    sheet.refuse(column, (names == "").to_numpy()[which], "drives.error.no_identifier")
    return pd.Series(pd.Categorical(names).take(which), sheet.cells.index)


def _measure(sheet: Sheet, quantity: str, sources: list[Source]) -> Floats:
    """Of several columns, the first with a value counts."""
    values = None
    for source in sources:
        column = str(source.column)
        lenient = quantity in ONLY_FOR_CHECKS and not source.missing
        raw = sheet.parse(column)[0] if lenient else sheet.numbers(column, source.missing)
        scaled = in_si_units(raw, quantity, source)
        values = scaled if values is None else np.where(np.isnan(values), scaled, values)
    assert values is not None
    return values


def _switch(sheet: Sheet, quantity: str, source: Source, findings: MappingEvidence) -> Floats:
    """A value that could mean either on or off stops the run."""
    column = str(source.column)
    which, distinct = pd.factorize(sheet.cells[column], use_na_sentinel=False)
    spelt = as_text(pd.Series(distinct))
    numbers = parse_numbers(spelt, sheet.decimal or "point")[0]
    texts = [t if np.isnan(n) else f"{n:.15g}" for t, n in zip(spelt, numbers, strict=True)]
    meaning = meaning_of(texts, numbers, source, quantity)
    if meaning.unclear.any():
        first = int(meaning.unclear[which].argmax())
        where = {"file": sheet.file, "line": int(sheet.cells.index[first]), "column": column}
        values = {"value": spelt[which[first]], "values": sorted(filter(None, spelt))}
        raise InputError(
            "drives.error.switch_code", setting=setting_of(quantity), **where, **values
        )
    findings.note_values(quantity, source, texts, meaning.sides)
    return meaning.sides[which]
