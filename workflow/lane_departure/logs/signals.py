"""Puts signals that each have their own clock onto the rows of one drive, from the past alone."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.clocks import across_midnight
from lane_departure.logs.settings import Cleaning
from lane_departure.logs.timeline import JITTER
from lane_departure.logs.units import UNITS, WARNING

_MEASURED = ("speed", "confidence_left", "confidence_right", "yaw_rate", "curvature", "heading")


def readings(logged: pd.DataFrame) -> dict[str, Floats]:
    return {str(n): logged[n].to_numpy() for n, kind in logged.dtypes.items() if kind == np.float64}


def aligned(logged: pd.DataFrame, limits: Cleaning) -> pd.DataFrame:
    """The rows by time, each with the latest reading of every signal, and with `left` and `right`.

    `lane_row` marks the rows of the lane signal, which set the frames. Of rows that share a time,
    those come last, so that they see the others; else the one logged first comes first.
    """
    columns = readings(logged)
    if "time_of_day" in logged and logged["time_of_day"].any():
        columns["time"] = across_midnight(columns["time"])
    absent = np.full(len(logged), np.nan)
    by_offset = np.isnan(columns.get("left", absent)).all()
    left, right = (
        columns.get("offset" if by_offset else "left", absent),
        columns.get("right", absent),
    )
    # Each line may come in a message of its own. Then the left one sets the frames.
    apart = not by_offset and (~np.isnan(left + right)).sum() < (~np.isnan(left)).sum() / 10
    lane_row = ~np.isnan(left if apart else np.fmax(left, right))
    index = logged.index
    if not (np.diff(columns["time"]) > 0).all():
        order = np.lexsort([lane_row, columns["time"]])
        columns = {name: values[order] for name, values in columns.items()}
        lane_row, index = lane_row[order], index[order]

    time = columns["time"]
    for name, values in columns.items():
        if name in (*_MEASURED, "lane_width"):
            columns[name] = carried(time, values, limits.max_age)
        elif name.startswith(WARNING) or UNITS.get(name) == {}:
            columns[name] = _switched(time, values)
    if by_offset:
        half, offset = columns.pop("lane_width", absent) / 2, columns.pop("offset", absent)
        columns["left"], columns["right"] = half - offset, half + offset
    elif apart:
        columns["right"] = carried(time, columns.get("right", absent), limits.max_gap)
    if "tracking" in columns and (lost := columns.pop("tracking") == 0).any():
        columns |= {side: np.where(lost, np.nan, columns[side]) for side in ("left", "right")}
    usual = dict.fromkeys((*_MEASURED, "right", "turn_signal"), absent)
    return pd.DataFrame(usual | columns | {"lane_row": lane_row}, index=index, copy=False)


def carried(time: Floats, values: Floats, longest: float) -> Floats:
    """Missing values replaced by the last known one, if that is at most `longest` seconds old."""
    missing: Mask = np.isnan(values)
    if missing.all() or not missing.any():
        return values
    latest = np.maximum.accumulate(np.where(missing, 0, np.arange(len(values))))
    return np.where(~missing | (time - time[latest] <= longest + JITTER), values[latest], np.nan)


def _switched(time: Floats, values: Floats) -> Floats:
    """A switch stays as it is until its next reading. One that is never logged as off is on only
    where it says so."""
    return carried(time, values, np.inf) if (values == 0).any() else values
