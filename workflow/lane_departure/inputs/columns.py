"""Which columns are features, and why each of the others is set aside."""

import re

import numpy as np

from lane_departure.arrays import Floats
from lane_departure.inputs.labels import category_keys
from lane_departure.inputs.numbers import MISSING_WORDS
from lane_departure.inputs.sheet import Sheet

_NUMBERED = r"( ?(id|no|nr|num|number|name|code|index|idx|号|编号|序号|名称))?"
VEHICLE_NAME = re.compile(
    r"((test|ego|host) )?(vehicle|veh|car|vin|truck|driver|participant|subject"
    rf"|车辆|车牌|车号|驾驶员|司机){_NUMBERED}"
)
DRIVE_NAME = re.compile(
    r"(test )?(drive|trip|clip|run|session|video|sequence|recording|group"
    rf"|行程|片段|视频){_NUMBERED}"
)
ORDER_NAME = re.compile(
    r"((gps|utc|unix|epoch|local|system|log|elapsed|frame) )?"
    r"(t|time|time ?stamp|date ?time|date|时间|时间戳|时刻|日期)"
    r"( (in )?(s|ms|us|ns|sec|secs|seconds|utc|秒|毫秒))?( \d+)?"
    rf"|(frame|row|sample|serial|record|帧|样本|记录){_NUMBERED}"
    r"|index|idx|unnamed 0|index level 0|序号|行号|流水号"
)
_IDENTIFIER_NAME = re.compile(r"(.* )?(id|no|nr)|.*(编号|[^ -~]id)")
_NUMBER_WITH_UNIT = (
    r"[+-]?[0-9]+([.,][0-9]+ ?[^0-9 :.,\-][^0-9]{0,5}| [a-z/]{1,4}|[cm]?m|km|km/h|m/s|mph|m?s|°|米)"
)
_SWITCHES = ({"true": 1.0, "false": 0.0}, {"yes": 1.0, "no": 0.0}, {"是": 1.0, "否": 0.0})


def name_words(name: str) -> str:
    """`VehicleID` and `vehicle_id` both give `vehicle id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    return " ".join(re.sub(r"[\W_]", " ", spaced).split())


def feature_values(sheet: Sheet, name: str) -> Floats:
    """A feature's numbers. A column of true and false counts as 1 and 0."""
    switch = _as_switch(sheet, name)
    return sheet.numbers(name) if switch is None else switch


def reason_to_set_aside(sheet: Sheet, name: str) -> str | None:
    """`empty`, `text`, `counter` or `identifier`; None for a feature."""
    values, unreadable = sheet.parse(name)
    present = values[np.isfinite(values)]
    words = name_words(name)
    if not len(present) and not unreadable.any():
        return "empty"
    if len(present) and _counts_rows(present, unnamed=name == "(1)"):
        return "counter"
    if any(p.fullmatch(words) for p in (VEHICLE_NAME, DRIVE_NAME, ORDER_NAME, _IDENTIFIER_NAME)):
        return "identifier"
    if unreadable.sum() > len(present) and _as_switch(sheet, name) is None:
        # A numeric column with a fault must stop the run, not vanish as text.
        others = sheet.cells[name][unreadable]
        with_units = others.str.fullmatch(_NUMBER_WITH_UNIT).mean() > 0.5
        with_codes = len(np.unique(present)) > max(10, 3 * others.nunique())
        return None if with_units or with_codes else "text"
    return None


def _as_switch(sheet: Sheet, name: str) -> Floats | None:
    cells = sheet.cells[name]
    if cells.head(1000).nunique() > 20:
        return None
    keys = category_keys(cells)
    found = set(keys.unique()) - MISSING_WORDS
    for switch in _SWITCHES:
        if found and found <= set(switch):
            return np.asarray(keys.map(switch), dtype=np.float64)
    return None


def _counts_rows(values: Floats, unnamed: bool) -> bool:
    """Evenly spaced in any order, or whole numbers that count, or that never repeat."""
    if len(values) < 10:
        return False
    whole = bool((values == np.round(values)).all())
    steps = np.diff(values)
    if whole and (unnamed or (steps > 0).all() or (steps < 0).all() or (steps == 1).mean() > 0.8):
        return True
    gaps = np.diff(np.sort(values))
    # Whole measurements packed this closely would repeat ten times over; serial numbers never do.
    if whole and gaps.min() > 0 and np.median(gaps) < len(values) / 30:
        return True
    return bool(gaps.min() > 0 and np.isclose(gaps, gaps.min(), rtol=1e-6, atol=0).mean() > 0.8)
