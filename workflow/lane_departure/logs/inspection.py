"""What a log holds, and a mapping to start from."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.core.schema import ReadOptions
from lane_departure.core.wording.catalogue import Words
from lane_departure.inputs.names import name_says
from lane_departure.inputs.sheet import Sheet
from lane_departure.logs.buses import bus_format, read_channels
from lane_departure.logs.conversion import seconds
from lane_departure.logs.mapping import lacking, stated_unit
from lane_departure.logs.recordings import beginning, open_recording
from lane_departure.logs.settings import Source
from lane_departure.logs.units import UNITS

# What a name tends to contain. These only fill in a mapping for the user to check: a run never
# goes by them.
_LINE = r"(?!.*(conf|qual|prob|type|col|valid|warn|curv|head|angle))(?=.*(line|lane|dist|mark|线))"
_TRUST = r"(?=.*(conf|qual|prob|置信))"
_HINTS = {
    "time": r"^t$|time|时间",
    "left": rf"^left$|^{_LINE}.*(left|_l$|左)",
    "right": rf"^right$|^{_LINE}.*(right|_r$|右)",
    "offset": r"offset|lateral.?pos|偏移",
    "lane_width": r"lane.?width|车道宽",
    "speed": r"^(?!.*(lat|wheel|whl|eng|motor|set|limit|steer)).*(speed|spd|velocity|vego|车速)",
    "heading": r"^(?!.*gps).*heading|航向",
    "confidence_left": rf"^{_TRUST}.*(left|_l$|左)",
    "confidence_right": rf"^{_TRUST}.*(right|_r$|右)",
    "yaw_rate": r"yaw.?rate|gyro.?z|横摆",
    "curvature": r"curvature|曲率",
    "turn_signal": r"blink|indicator|turn.?(sig|light|lamp)|转向灯",
}
_WARNING = r"ldw|warn|报警|预警"
_FEW_VALUES = 6


def names_suggest_log(names: list[str]) -> bool:
    has = {quantity for quantity in _HINTS if _candidates(quantity, names)}
    return "time" in has and not lacking(has | {"speed"})


def inspect_log(path: Path, dbc: Path | None, words: Words) -> str:
    for file in filter(None, (path, dbc)):
        if not file.is_file():
            raise InputError("drives.error.not_a_file", file=str(file))
    sheet = open_recording(path, ReadOptions(), dbc, streamed=False).head
    kind = bus_format(beginning(path))
    described = list(_channels(path, kind, dbc, sheet) if kind else _columns(sheet))
    rows = [(name, stated_unit(sheet, name), *rest) for name, *rest in described]
    heads = [words(f"drives.inspect.{key}") for key in ("name", "unit", "count", "rate", "range")]
    table = pd.DataFrame(rows, columns=heads)
    filled = [name for name, count, _, _ in described if count]
    with pd.option_context("display.unicode.east_asian_width", True):
        listing = table.to_string(index=False, na_rep="", float_format="{:.3g}".format)
    mapping = _starter(path, dbc, sheet, filled, has_time=bool(kind))
    return "\n".join([listing, "", f"# {words('drives.inspect.starter')}", *mapping])


Description = tuple[str, int, float, str]
"""A name, its count of readings, their rate in Hz, and their range."""


def _channels(path: Path, kind: str, dbc: Path | None, sheet: Sheet) -> Iterator[Description]:
    for name, channel in read_channels(path, kind, dbc, sheet.names[1:]).items():
        values = pd.Series(channel.values if channel.values.ndim == 1 else [])
        yield name, len(values), _rate(channel.time), _range(values.replace(channel.words))


def _columns(sheet: Sheet) -> Iterator[Description]:
    time = np.full(len(sheet.cells), np.nan)
    for name in _candidates("time", sheet.names)[:1]:
        unit = stated_unit(sheet, name)
        with suppress(InputError):
            time, _ = seconds(
                sheet, [Source(column=name, unit=unit if unit in UNITS["time"] else None)]
            )
    for name in sheet.names:
        cells = sheet.text(name)
        (numbers, is_text), filled = sheet.parse(name), (cells != "").to_numpy()
        values = cells[filled] if is_text.any() else pd.Series(numbers).dropna()
        yield name, len(values), _rate(time[filled]), _range(values)


def _rate(time: Floats) -> float:
    steps = np.diff(time)
    return float(1 / np.median(steps[steps > 0])) if (steps > 0).any() else np.nan


def _range(values: "pd.Series[float] | pd.Series[str]") -> str:
    def shown(value: object) -> str:
        return f"{value:.6g}" if isinstance(value, float) else str(value)[:24]

    distinct = values.dropna().unique()
    if len(distinct) <= _FEW_VALUES:
        return ", ".join(sorted(map(shown, distinct)))
    numbers = pd.to_numeric(values, errors="coerce").dropna().astype(float)
    ends = (numbers.min(), numbers.max()) if len(numbers) else (distinct[0], distinct[-1])
    return " … ".join(map(shown, ends))


def _candidates(quantity: str, names: list[str]) -> list[str]:
    if quantity in ("drive", "vehicle"):
        return [name for name in names if name_says(name, quantity)]
    return sorted((name for name in names if re.search(_HINTS[quantity], name, re.I)), key=len)


def _starter(
    path: Path, dbc: Path | None, sheet: Sheet, names: list[str], has_time: bool
) -> Iterator[str]:
    def quoted(text: object) -> str:
        return json.dumps(text, ensure_ascii=False)

    found = {quantity: _candidates(quantity, names) for quantity in ("drive", "vehicle", *_HINTS)}
    unwanted = ["offset", "lane_width"] if found["left"] and found["right"] else []
    unwanted += ["time"] if has_time else []
    found = {
        quantity: sources
        for quantity, sources in found.items()
        if sources and quantity not in unwanted
    }
    yield from (f"logs: {quoted(path.as_posix())}", "log_format:")
    yield from [f"  dbc: {quoted(dbc.as_posix())}"] if dbc else []
    yield "  columns:"
    for quantity, (first, *others) in found.items():
        units, value = UNITS.get(quantity), quoted(first)
        if quantity == "turn_signal":
            value, others = quoted([first, *others]), []
        elif units and quantity != "time" and stated_unit(sheet, first) not in units:
            value = f"{{column: {value}, unit: {next(iter(units))}}}  # {' | '.join(units)}"
        yield f"    {quantity}: {value}" + (f"  # {' | '.join(others[:4])}" if others else "")
    for quantity in lacking(set(found)) + ([] if has_time or "time" in found else ["time"]):
        yield f'    {quantity}: "?"'
    if warnings := [name for name in names if re.search(_WARNING, name, re.I)]:
        yield f"  warnings: {{stock: {quoted(warnings)}}}"
