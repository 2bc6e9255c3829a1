"""The quantities of a log, their units, and how files spell those."""

import math
import re

# For each quantity, the factor from every accepted unit to the first, which the library uses.
_LENGTH = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
_SHARE = {"fraction": 1.0, "percent": 0.01}
UNITS: dict[str, dict[str, float]] = {
    "time": {
        "s": 1.0,
        "ms": 1e-3,
        "us": 1e-6,
        "ns": 1e-9,
        "min": 60.0,
        "h": 3600.0,
        "day": 86_400.0,
    },
    "left": _LENGTH,
    "right": _LENGTH,
    "reference_left": _LENGTH,
    "reference_right": _LENGTH,
    "offset": _LENGTH,
    "lane_width": _LENGTH,
    "tracking": {},
    "heading": {"rad": 1.0, "mrad": 1e-3, "deg": math.pi / 180},
    "speed": {"m/s": 1.0, "km/h": 1 / 3.6, "mph": 0.44704},
    "confidence_left": _SHARE,
    "confidence_right": _SHARE,
    "yaw_rate": {"rad/s": 1.0, "deg/s": math.pi / 180},
    "curvature": {"1/m": 1.0, "1/km": 1e-3},
    "turn_signal": {},
    "latitude": {"deg": 1.0},
    "longitude": {"deg": 1.0},
    "distance": {"m": 1.0, "km": 1000.0, "mi": 1609.344},
    "lateral_acceleration": {"m/s2": 1.0, "g": 9.80665},
}
ONLY_FOR_CHECKS = ("latitude", "longitude", "distance", "lateral_acceleration")
REFERENCE = ("reference_left", "reference_right")
WARNING = "warning:"
"""Before the name of a logged warning system, among the quantities."""

_SPELLINGS = {
    "s": "sec secs second seconds 秒",
    "ms": "msec 毫秒",
    "us": "µs μs",
    "min": "minute minutes 分钟",
    "h": "hour hours 小时",
    "day": "d days 天",
    "m": "meter meters metre metres 米",
    "in": "inch inches",
    "ft": "feet",
    "km/h": "kph kmh kmph km/hr km_h km-h 公里/小时 千米/小时",
    "m/s": "mps m/sec m_s 米/秒",
    "mph": "mi/h",
    "deg": "° degree degrees grad 度",
    "deg/s": "°/s °/sec grad/s deg/sec dps degps deg_s 度/秒",
    "rad/s": "rad/sec radps rad_s",
    "1/m": "m^-1 m-1 rad/m 1/meter",
    "m/s2": "m/s² m/s^2 m/s/s",
    "percent": "% pct",
    "": "- – 1 none n/a",
}
_NAMES = {spelt: name for name, spellings in _SPELLINGS.items() for spelt in spellings.split()}
_KNOWN = {unit for units in UNITS.values() for unit in units}
_OF_TIME_ONLY = {"min", "h", "day"}  # `speed_min` is the least speed
# Between a name and its unit: a mark, a change of case or of script, or the word "speed".
_BOUNDARY = re.compile(r"[_ /.-]|(?<=[a-z])(?=[A-Z])|(?<=[^ -~])(?=[A-Za-z])|(?i:(?<=speed))")
_ALSO_WORDS = {"m", "s", "g", "in", "us"}  # as in `LaneM` or `plugIn`, so they need a mark


def unit_name(text: str) -> str:
    """Our name for a unit; "" for none, and the text itself for one that is unknown."""
    plain = re.sub(r"[\s()\[\]（）]", "", text).lower()
    return _NAMES.get(plain, plain)


def split_unit(column: str) -> tuple[str, str]:
    """`speed (km/h)`, `speed_kmh`, `speed/kph` and `speedKph` all give `speed` and `km/h`."""
    if bracketed := re.fullmatch(r"(.+?)\s*[(\[（]([^\d].*|1/.*)[)\]）]", column):
        return bracketed[1], unit_name(bracketed[2])
    for boundary in _BOUNDARY.finditer(column):
        name = column[: boundary.start()]
        unit = unit_name(column[boundary.end() :])
        if unit in _OF_TIME_ONLY and name.lower() not in ("t", "time"):
            continue
        if name and unit in _KNOWN and (boundary[0] or unit not in _ALSO_WORDS):
            return name, unit
    return column, ""
