"""Dates and times of day, as logs spell them, to seconds."""

import re

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.inputs.sheet import Sheet

DAY = 86_400
_MOMENT = re.compile(
    r"^(?P<date>.*?)[T\s_]*(?P<before>上午|下午)?\s*(?P<h>\d\d?):(?P<m>\d\d):(?P<s>\d\d)"
    r"(?:[.,:](?P<fraction>\d+))?\s*(?P<after>[AaPp][Mm])?\s*(?P<zone>Z|UTC|[+-]\d\d:?\d\d)?$"
)
_DATES = (
    "%Y-%m-%d",
    "%Y%m%d",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d-%m-%y",
    "%m-%d-%y",
    "%d-%b-%Y",
    "%b-%d-%Y",
)


def holds_clock(cells: "pd.Series[str]") -> bool:
    return ":" in cells.head(1000).max() or bool(cells.tail(1).str.contains(":").any())


def clock_seconds(sheet: Sheet, column: str) -> tuple[Floats, bool]:
    """The seconds, and whether they are times of day that lack a date."""
    cells = sheet.cells[column]
    parts = cells.str.extract(_MOMENT).fillna("")
    sheet.refuse(column, ((parts["h"] == "") & (cells != "")).to_numpy(), "drives.error.not_a_time")
    hours, minutes, seconds = (pd.to_numeric(parts[name]).to_numpy(float) for name in "hms")
    half = (parts["before"] + parts["after"]).str.lower()
    hours = np.where(half == "", hours, hours % 12 + 12 * half.isin(["pm", "下午"]))
    fraction = pd.to_numeric("0." + parts["fraction"] + "0").to_numpy(float)
    offsets = {zone: _offset(zone) for zone in parts["zone"].unique()}
    clock = 3600 * hours + 60 * minutes + seconds - parts["zone"].map(offsets).to_numpy(float)
    if not (parts["date"] != "").any():
        return clock + fraction, True
    days = parts["date"].map(_days(parts["date"].unique().tolist())).to_numpy(float)
    sheet.refuse(column, np.isnan(days) & (cells != "").to_numpy(), "drives.error.not_a_time")
    return days + clock + fraction, False


def across_midnight(time: Floats) -> Floats:
    """Times of day of one drive, which begins after the longest pause on the clock's face."""
    known = np.unique(time[~np.isnan(time)])
    if len(known) < 2:
        return time
    pauses = np.diff(known, append=known[0] + DAY)
    start = known[(pauses.argmax() + 1) % len(known)]
    return np.where(time < start, time + DAY, time)


def difference_modulo_day(differences: Floats) -> Floats:
    """Their size, whole days aside: a time of day is a day behind once a drive passes midnight."""
    return np.abs((differences + DAY / 2) % DAY - DAY / 2)


def _offset(zone: str) -> float:
    digits = re.sub(r"\D", "", zone) or "0000"
    return (3600 * int(digits[:2]) + 60 * int(digits[2:])) * (-1 if zone.startswith("-") else 1)


def _days(dates: list[str]) -> dict[str, float]:
    """Of day first and month first, the reading that fits most dates and keeps them closest."""
    plain = pd.Series([re.sub(r"[/.\s,年月]+", "-", date.strip(" ,日")) for date in dates])
    readings = [pd.to_datetime(plain, format=form, errors="coerce") for form in _DATES]
    seconds = [(reading - pd.Timestamp(0)).dt.total_seconds() for reading in readings]
    best = min(
        seconds,
        key=lambda times: (times.isna().sum(), times.max() - times.min()),
    )
    return dict(zip(dates, best, strict=True))
