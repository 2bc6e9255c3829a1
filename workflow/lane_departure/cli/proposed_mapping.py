"""Guesses a mapping to start from, by the names, units and values of a log's signals.

The command `inspect` prints it for the user to check. No run goes by these guesses.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from lane_departure.cli.channel_listing import FileSummary, SignalSummary
from lane_departure.inputs.column_names import name_says
from lane_departure.logs.recordings.mapping import missing_quantities
from lane_departure.logs.recordings.switches import meaning_of, says_no_value
from lane_departure.logs.settings import Source
from lane_departure.logs.units import UNITS

# Patterns for a name in lower case with its words apart, as in `ln sns dist to l ln edge`.
# The first three look ahead for a word anywhere in the name.
_LEFT = r"(?=.*(left|\b(l|lt|lft|lh)\b|左))"
_RIGHT = r"(?=.*(right|\b(r|rt|rght|rh)\b|右))"
_CONFIDENCE = r"(?=.*(conf|qual|prob|\bq\b|^q[lr]$|置信))"
# This one rules out the names of a line's other properties, such as its type or colour.
_ONLY_POSITION = (
    r"(?!.*(conf|qual|prob|typ|col|valid|warn|curv|head|angle|prvw|range|blink|turn|ldw|wi?dth))"
)
_NAME_PATTERNS = {
    "time": r"^t$|time|时间",
    "left": rf"^{_ONLY_POSITION}{_LEFT}(left|.*(line|lane|\bln\b|dist|mark|pos|线))",
    "right": rf"^{_ONLY_POSITION}{_RIGHT}(right|.*(line|lane|\bln\b|dist|mark|pos|线))",
    "offset": r"offse?t|lat(eral)? ?pos|偏移",
    "lane_width": r"lane ?width|^width\b|车道宽",
    "vehicle_width": r"\b(vehicle|veh|car) ?width|车宽",
    "speed": r"^(?!.*(lat|eng|motor|set|limit|steer)).*(speed|spd|velocity|v ?ego|车速)",
    "heading": r"^(?!.*gps).*heading|航向",
    "confidence_left": rf"^{_CONFIDENCE}({_LEFT}|ql)",
    "confidence_right": rf"^{_CONFIDENCE}({_RIGHT}|qr)",
    "yaw_rate": r"yaw ?rate|gyro ?z|横摆",
    "curvature": r"curvature|曲率",
    "turn_signal": r"blink|\bblk\b|indicator|turn ?(sig|light|lamp)|转向灯",
    "warning": r"ldw|warn|报警|预警",
}
# The names of the values in which a turn signal or a warning is not on.
_AT_REST = r"off|idle|ready|standby|none|\bno\b|inactive|available|无|关|待机|就绪"
# Words are parted by marks, and by the changes of case in `laneWidth` and `LDWState`.
_WORD_BOUNDARY = r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"

_TYPICAL_LENGTHS = {"left": 1.8, "right": 1.8, "lane_width": 3.6, "vehicle_width": 1.8}  # m
_TYPICAL_TIME_STEP = 0.05  # s
_LONGEST_TIME_STEP = 1e9  # In the file's own unit. From there on, no unit is proposed.
_HIGHEST_MEDIAN_SPEED = 37.5  # m/s. A higher median is taken to be in km/h.
_MOST_ALTERNATIVES = 4  # So many other signals are named in the comment on a line.

Candidates = dict[str, list[SignalSummary]]
"""For each quantity, such as `speed`, the signals that may hold it, with the likeliest first."""


def names_suggest_log(names: list[str]) -> bool:
    """Return whether a table's column `names` suggest a time and a position in the lane."""
    suggested = set()
    for quantity in _NAME_PATTERNS:
        if any(_name_suggests(name, quantity) for name in names):
            suggested.add(quantity)
    # A drive also needs a speed, but a file looks like a log without one.
    return "time" in suggested and not missing_quantities(suggested | {"speed"})


def _name_suggests(name: str, quantity: str) -> bool:
    if quantity in ("drive", "vehicle"):
        return name_says(name, quantity)
    words = re.sub(_WORD_BOUNDARY, " ", name).lower()
    return re.search(_NAME_PATTERNS[quantity], words) is not None


def find_candidates(file: FileSummary) -> Candidates:
    """Return the signals that may hold each quantity. A quantity without any is left out."""
    candidates: Candidates = {}
    for quantity in ("drive", "vehicle", *_NAME_PATTERNS):
        signals = [signal for signal in file.signals if _may_hold(signal, quantity)]
        if signals:
            # Signals that state a unit come first, and among those the shorter names.
            signals.sort(key=lambda signal: (not signal.unit, len(signal.name)))
            candidates[quantity] = signals
    if "left" in candidates and "right" in candidates:  # The two lines give the other two.
        candidates.pop("offset", None)
        candidates.pop("lane_width", None)
    if file.has_clock:
        candidates.pop("time", None)
    return candidates


def _may_hold(signal: SignalSummary, quantity: str) -> bool:
    """Return whether a signal's name, unit and values all suit a quantity."""
    if not signal.count or not _name_suggests(signal.name, quantity):
        return False
    units = UNITS.get(quantity)
    if units and signal.unit and signal.unit not in units and quantity != "time":
        return False
    if quantity in ("turn_signal", "warning"):  # These have only a few values.
        return bool(signal.value_counts)
    if quantity in ("drive", "vehicle"):  # These are few, or texts, or whole numbers.
        return bool(signal.value_counts or signal.text_range or signal.median % 1 == 0)
    return True


def part_lines(file: FileSummary, candidates: Candidates, absent: list[str]) -> Iterator[str]:
    """Yield the lines of YAML for one kind of file. The `absent` quantities get a question mark."""
    yield from _dbc_lines(file)
    yield from _bus_lines(candidates)

    has_columns = any(quantity != "warning" for quantity in candidates)
    yield "columns:" if has_columns or absent else "columns: {}"
    for quantity, signals in candidates.items():
        if quantity == "turn_signal":
            switches = [_switch_setting(signal, quantity) for signal in signals]
            yield f"  {quantity}: {as_yaml(switches)}"
        elif quantity != "warning":
            yield _column_line(quantity, candidates)
    for quantity in absent:
        yield f'  {quantity}: "?"'
    if not file.has_clock and "time" not in candidates:
        yield '  time: "?"'

    warnings = [_switch_setting(signal, "warning") for signal in candidates.get("warning", [])]
    if warnings and warnings != ["warning"]:  # A channel of that very name needs no mapping.
        yield f"warnings: {as_yaml({'stock': warnings})}"


def as_yaml(value: object) -> str:
    """Return `value` as YAML on one line, which is JSON without quotes around its simple keys."""
    return re.sub(r'([{ ])"(\w+)":', r"\1\2:", json.dumps(value, ensure_ascii=False))


def _dbc_lines(file: FileSummary) -> Iterator[str]:
    """Yield the setting `dbc` if the file needs it: the DBC files, by bus if they have buses."""
    paths_by_bus: dict[str, list[str]] = {}
    for path, bus in file.dbc_files:
        paths_by_bus.setdefault(bus, []).append(path.as_posix())
    by_bus = {bus: paths[0] if len(paths) == 1 else paths for bus, paths in paths_by_bus.items()}
    if "" in by_bus:  # The files are for any bus.
        yield f"dbc: {as_yaml(by_bus[''])}"
    elif by_bus:
        yield f"dbc: {as_yaml(by_bus)}"


def _bus_lines(candidates: Candidates) -> Iterator[str]:
    """Yield the setting `bus` if a proposed signal is on several, with all buses in a comment."""
    proposed = [signals[0] for signals in candidates.values()]
    if not any(len(signal.buses) > 1 for signal in proposed):
        return
    first_buses = {signal.buses[0] for signal in proposed if signal.buses}
    all_buses: set[str] = set()
    for signal in proposed:
        all_buses.update(signal.buses)
    yield f"bus: {as_yaml(sorted(first_buses))}  # {' | '.join(sorted(all_buses))}"


def _column_line(quantity: str, candidates: Candidates) -> str:
    """Return the line that maps a quantity. Its comment offers other units and other signals."""
    likeliest, *others = candidates[quantity]
    source = _source_setting(quantity, likeliest, candidates)
    has_only_a_name = len(source) == 1
    line = f"  {quantity}: {as_yaml(likeliest.name if has_only_a_name else source)}"
    alternatives = list(UNITS.get(quantity, {})) if "unit" in source else []
    alternatives += [signal.name for signal in others[:_MOST_ALTERNATIVES]]
    if alternatives:
        line += f"  # {' | '.join(alternatives)}"
    return line


def _source_setting(quantity: str, signal: SignalSummary, candidates: Candidates) -> dict[str, Any]:
    """Return a signal's `column`, with a guess at its `sign`, `unit` or `full_scale` if needed."""
    source: dict[str, Any] = {"column": signal.name}
    if quantity in _TYPICAL_LENGTHS and signal.median < 0:
        source["sign"] = -1
    units = UNITS.get(quantity, {})
    if signal.unit in units or not units or np.isnan(signal.median):
        return source

    if quantity.startswith("confidence"):
        if signal.maximum > 1:
            source["full_scale"] = signal.maximum
    elif quantity == "time":
        without_hours = {unit: factor for unit, factor in units.items() if unit != "h"}
        unit = _nearest_unit(without_hours, signal.step, _TYPICAL_TIME_STEP)
        if unit != "s" and signal.step < _LONGEST_TIME_STEP:
            source["unit"] = unit
    elif quantity == "offset" and "lane_width" in candidates:
        # An offset is near 0 in any unit, so it gets that of the lane's width.
        source["unit"] = _length_unit("lane_width", candidates["lane_width"][0])
    elif quantity in _TYPICAL_LENGTHS:
        source["unit"] = _length_unit(quantity, signal)
    elif quantity == "speed" and signal.median > _HIGHEST_MEDIAN_SPEED:
        source["unit"] = "km/h"
    else:
        source["unit"] = next(iter(units))  # The first is the one that the library uses.
    return source


def _length_unit(quantity: str, signal: SignalSummary) -> str:
    """Return the unit in which a signal's median comes nearest to the quantity's typical length."""
    units = {unit: UNITS[quantity][unit] for unit in ("m", "cm", "mm", "ft")}
    return _nearest_unit(units, abs(signal.median), _TYPICAL_LENGTHS[quantity])


def _nearest_unit(units: dict[str, float], value: float, typical: float) -> str:
    """Return the unit in which `value` comes nearest to `typical`, by their ratio.

    `units` holds the factor from each unit to that of `typical`.
    """
    positive = max(value, 1e-12)  # 0 has no logarithm.
    return min(units, key=lambda unit: abs(np.log(positive * units[unit] / typical)))


def _switch_setting(signal: SignalSummary, quantity: str) -> dict[str, Any] | str:
    """Return the setting for a turn signal or a warning: its name, if its values are clear.

    Where a run would ask, a value is taken to mean "on" unless it is the commonest, or says that
    the signal is at rest or has no value.
    """
    values = list(dict.fromkeys([*signal.value_counts, *signal.declared_names]))
    source = Source(column=signal.name)
    meaning = meaning_of(values, np.full(len(values), np.nan), source, quantity)
    if not meaning.unclear.any():
        return signal.name
    commonest, *others = sorted(values, key=lambda value: -signal.value_counts[value])
    on_values = [value for value in others if _may_mean_on(value)]
    if on_values:
        return {"column": signal.name, "on_values": on_values}
    return {"column": signal.name, "off_values": [commonest, *others]}


def _may_mean_on(value: str) -> bool:
    if says_no_value(value) or value == "255":  # A byte of all ones is a usual code for "no value".
        return False
    return re.search(_AT_REST, value.lower()) is None
