"""A mapping to start from, guessed from names, units and values. No run goes by these guesses."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from lane_departure.cli.channel_listing import Described, Description
from lane_departure.inputs.column_names import name_says
from lane_departure.logs.recordings.mapping import lacking
from lane_departure.logs.recordings.switches import meaning_of, says_no_value
from lane_departure.logs.settings import Source
from lane_departure.logs.units import UNITS

# Patterns for a name in lower case with its words apart, as in `ln sns dist to l ln edge`.
_LEFT = r"(?=.*(left|\b(l|lt|lft|lh)\b|左))"
_RIGHT = r"(?=.*(right|\b(r|rt|rght|rh)\b|右))"
_TRUST = r"(?=.*(conf|qual|prob|\bq\b|^q[lr]$|置信))"
_LINE = (
    r"(?!.*(conf|qual|prob|typ|col|valid|warn|curv|head|angle|prvw|range|blink|turn|ldw|wi?dth))"
)
_HINTS = {
    "time": r"^t$|time|时间",
    "left": rf"^{_LINE}{_LEFT}(left|.*(line|lane|\bln\b|dist|mark|pos|线))",
    "right": rf"^{_LINE}{_RIGHT}(right|.*(line|lane|\bln\b|dist|mark|pos|线))",
    "offset": r"offse?t|lat(eral)? ?pos|偏移",
    "lane_width": r"lane ?width|^width\b|车道宽",
    "speed": r"^(?!.*(lat|eng|motor|set|limit|steer)).*(speed|spd|velocity|v ?ego|车速)",
    "heading": r"^(?!.*gps).*heading|航向",
    "confidence_left": rf"^{_TRUST}({_LEFT}|ql)",
    "confidence_right": rf"^{_TRUST}({_RIGHT}|qr)",
    "yaw_rate": r"yaw ?rate|gyro ?z|横摆",
    "curvature": r"curvature|曲率",
    "turn_signal": r"blink|\bblk\b|indicator|turn ?(sig|light|lamp)|转向灯",
    "warning": r"ldw|warn|报警|预警",
}
_AT_REST = r"off|idle|ready|standby|none|\bno\b|inactive|available|无|关|待机|就绪"
_TYPICAL = {"left": 1.8, "right": 1.8, "lane_width": 3.6}  # m
Found = dict[str, list[Described]]


def names_suggest_log(names: list[str]) -> bool:
    has = {quantity for quantity in _HINTS if any(_fits(quantity, name) for name in names)}
    return "time" in has and not lacking(has | {"speed"})


def _fits(quantity: str, name: str) -> bool:
    if quantity in ("drive", "vehicle"):
        return name_says(name, quantity)
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name).lower()
    return re.search(_HINTS[quantity], words) is not None


def candidates(file: Description) -> Found:
    """For each quantity that a name suggests, the likeliest signal first."""
    found: Found = {}
    for quantity in ("drive", "vehicle", *_HINTS):
        units = UNITS.get(quantity)
        named = (s for s in file.signals if s.count and _fits(quantity, s.name))
        fitting = [s for s in named if not units or s.unit in ("", *units) or quantity == "time"]
        if quantity in ("turn_signal", "warning"):
            fitting = [s for s in fitting if s.values]
        if quantity in ("drive", "vehicle"):
            fitting = [s for s in fitting if s.values or s.sample or s.quantiles[1] % 1 == 0]
        if fitting:
            found[quantity] = sorted(fitting, key=lambda s: (not s.unit, len(s.name)))
    unwanted = ["offset", "lane_width"] if {"left", "right"} <= found.keys() else []
    unwanted += ["time"] if file.has_clock else []
    return {quantity: found[quantity] for quantity in found if quantity not in unwanted}


def part_lines(file: Description, found: Found, absent: list[str]) -> Iterator[str]:
    """The settings of one kind of file. The `absent` quantities get a question mark."""
    by_bus: dict[str, list[str]] = {}
    for path, bus in file.dbc_files:
        by_bus.setdefault(bus, []).append(path.as_posix())
    if files := {bus: names[0] if len(names) == 1 else names for bus, names in by_bus.items()}:
        yield f"dbc: {as_yaml(files.get('', files))}"
    buses = [signals[0].buses for signals in found.values()]
    if any(len(on) > 1 for on in buses):
        everywhere = " | ".join(sorted({bus for on in buses for bus in on}))
        yield f"bus: {as_yaml(sorted({on[0] for on in buses if on}))}  # {everywhere}"
    yield "columns:" + ("" if found.keys() - {"warning"} or absent else " {}")
    for quantity, signals in found.items():
        if quantity == "turn_signal":
            yield f"  {quantity}: {as_yaml([_switch(signal, quantity) for signal in signals])}"
        elif quantity != "warning":
            source = _source(quantity, signals[0], found)
            units = UNITS.get(quantity, {})
            notes = [*(units if "unit" in source else ()), *(s.name for s in signals[1:5])]
            shown = as_yaml(source if len(source) > 1 else source["column"])
            yield f"  {quantity}: {shown}" + (f"  # {' | '.join(notes)}" if notes else "")
    yield from (f'  {quantity}: "?"' for quantity in absent + ["time"] * _lacks_time(file, found))
    switches = [_switch(signal, "warning") for signal in found.get("warning", [])]
    if switches not in ([], ["warning"]):  # A channel of that very name needs no mapping.
        yield f"warnings: {as_yaml({'stock': switches})}"


def as_yaml(value: object) -> str:
    return re.sub(r'([{ ])"(\w+)":', r"\1\2:", json.dumps(value, ensure_ascii=False))


def _lacks_time(file: Description, found: Found) -> bool:
    return not (file.has_clock or "time" in found)


def _source(quantity: str, signal: Described, found: Found) -> dict[str, Any]:
    source: dict[str, Any] = {"column": signal.name}
    _, middle, high = signal.quantiles
    units = UNITS.get(quantity, {})
    if quantity in _TYPICAL and middle < 0:
        source["sign"] = -1
    if signal.unit in units or not units or np.isnan(middle):
        return source
    if quantity.startswith("confidence"):
        return source | ({"full_scale": high} if high > 1 else {})
    if quantity == "time":
        unit = _nearest({u: units[u] for u in units if u != "h"}, signal.step, 0.05)
        return source | ({"unit": unit} if unit != "s" and signal.step < 1e9 else {})
    if quantity == "offset" and "lane_width" in found:
        quantity = "lane_width"
        middle = found["lane_width"][0].quantiles[1]
    if quantity in _TYPICAL:
        metric = {unit: units[unit] for unit in ("m", "cm", "mm", "ft")}
        return source | {"unit": _nearest(metric, abs(middle), _TYPICAL[quantity])}
    return source | {"unit": "km/h" if quantity == "speed" and middle > 37.5 else next(iter(units))}


def _nearest(units: dict[str, float], value: float, typical: float) -> str:
    return min(units, key=lambda unit: abs(np.log(max(value, 1e-12) * units[unit] / typical)))


def _switch(signal: Described, quantity: str) -> dict[str, Any] | str:
    """Where the run would ask, all values but the commonest are taken to mean on."""
    texts = list(dict.fromkeys([*signal.values, *signal.declared]))
    source = Source(column=signal.name)
    if not meaning_of(texts, np.full(len(texts), np.nan), source, quantity).unclear.any():
        return signal.name
    usual, *others = sorted(texts, key=lambda text: -signal.values[text])
    on = [
        t for t in others if not (says_no_value(t) or re.search(_AT_REST, t.lower()) or t == "255")
    ]
    return {"column": signal.name} | ({"on_values": on} if on else {"off_values": [usual, *others]})
