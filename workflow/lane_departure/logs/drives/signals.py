"""Puts signals that each have their own clock onto the rows of one drive, from the past alone."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.core.errors import InputError
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.recordings.clocks import across_midnight
from lane_departure.logs.settings import Cleaning
from lane_departure.logs.units import UNITS, WARNING

_MEASURED = ("speed", "confidence_left", "confidence_right", "yaw_rate", "curvature", "heading")
_PERIODIC_AFTER = 10  # repeated readings
_LONG_SILENCE = 3600.0  # s


def readings(logged: Columns) -> dict[str, Floats]:
    return {name: values for name, values in logged.items() if values.dtype == np.float64}


def aligned(logged: Columns, limits: Cleaning) -> Columns:
    """The rows by time, each with the latest reading of every signal, and with `left` and `right`.

    `lane_row` marks the rows of the lane signal, which set the frames. Of rows that share a time,
    those come last, so that they see the others; else the one logged first comes first.
    """
    columns = readings(logged) | {"row": logged["row"]}
    columns["of_other_signal"] = logged.get("of_other_signal", np.zeros(len(logged["row"]), bool))
    if np.any(logged.get("time_of_day", False)):
        columns["time"] = across_midnight(columns["time"])
    absent = np.full(len(columns["time"]), np.nan)
    by_offset = np.isnan(columns.get("left", absent)).all()
    left = columns.get("offset" if by_offset else "left", absent)
    right = columns.get("right", absent)
    # Each line may come in a message of its own. Then the one that comes last sets the frames.
    apart = not by_offset and (~np.isnan(left + right)).sum() < (~np.isnan(left)).sum() / 10
    earlier = _earlier_line(columns["time"], left, right) if apart else ""
    lane_row = ~np.isnan({"left": right, "right": left}.get(earlier, np.fmax(left, right)))
    if not (np.diff(columns["time"]) > 0).all():
        order = np.lexsort([lane_row, columns["time"]])
        columns = {name: values[order] for name, values in columns.items()}
        lane_row = lane_row[order]

    time = columns["time"]
    for name, values in columns.items():
        if name in (*_MEASURED, "lane_width"):
            columns[name] = forward_fill(time, values, limits.max_age)
        elif name.startswith(WARNING) or UNITS.get(name) == {}:
            columns[name] = _switched(time, values, limits.max_age)
    if by_offset:
        half = columns.pop("lane_width", absent) / 2
        offset = columns.pop("offset", absent)
        columns["left"] = half - offset
        columns["right"] = half + offset
    elif apart:
        line = columns.get(earlier, absent)
        columns["of_other_signal"] = np.logical_or(columns["of_other_signal"], ~np.isnan(line))
        columns[earlier] = forward_fill(time, line, min(limits.max_gap, 1.5 * _step(time, line)))
    if "tracking" in columns and (lost := columns.pop("tracking") == 0).any():
        columns |= {side: np.where(lost, np.nan, columns[side]) for side in ("left", "right")}
    usual = dict.fromkeys((*_MEASURED, "right", "turn_signal"), absent)
    return usual | columns | {"lane_row": lane_row}


def _earlier_line(time: Floats, left: Floats, right: Floats) -> str:
    """The side whose latest reading is the fresher when that of the other side comes."""
    lefts, rights = (np.sort(time[~np.isnan(time + line)]) for line in (left, right))

    def age(own: Floats, at: Floats) -> float:
        latest = np.append(-np.inf, own)[np.searchsorted(own, at, side="right")]
        return float(np.median(at - latest)) if len(at) else np.inf

    return "left" if age(lefts, rights) < age(rights, lefts) else "right"


def _step(time: Floats, values: Floats) -> float:
    steps = np.diff(time[~np.isnan(time + values)])
    return float(np.median(steps)) if len(steps) else 0.0


def forward_fill(time: Floats, values: Floats, longest: float | Floats) -> Floats:
    """Missing values replaced by the last known one, if that is at most `longest` seconds old."""
    missing: Mask = np.isnan(values)
    if missing.all() or not missing.any():
        return values
    latest = np.maximum.accumulate(np.where(missing, 0, np.arange(len(values))))
    return np.where(~missing | (time - time[latest] <= longest + JITTER), values[latest], np.nan)


def _switched(time: Floats, values: Floats, max_age: float) -> Floats:
    """A switch that is logged only when it changes stays until its next reading. One that is
    logged again and again lapses, and one that is never logged as off is on only where it says."""
    known = np.flatnonzero(~np.isnan(values))
    if len(known) == len(values) or not (values == 0).any():
        return values
    repeats = np.diff(values[known], prepend=np.nan) == 0
    beat = np.maximum.accumulate(np.where(repeats, np.diff(time[known], prepend=np.nan), 0))
    lasts = np.where(repeats.cumsum() >= _PERIODIC_AFTER, np.maximum(max_age, 2 * beat), np.inf)
    latest = (np.searchsorted(known, np.arange(len(values)), side="right") - 1).clip(min=0)
    return forward_fill(time, values, lasts[latest])


def check_one_recording(name: str, samples: Columns, limits: Cleaning) -> None:
    """Stop if a drive, in the order logged, is several: sorting would shuffle them together."""
    lanes = (samples[name] for name in ("left", "offset") if name in samples)
    time = samples["time"]
    left = next((lane for lane in lanes if not np.isnan(lane).all()), time)
    known = ~np.isnan(time + left)
    if (np.diff(time[known]) > 0).all():
        return
    time, left = pd.DataFrame({0: time, 1: left})[known].drop_duplicates().to_numpy().T
    order = np.argsort(time, kind="stable")
    sorted_steps = np.diff(time[order])
    steps = np.diff(time)
    contradictions = (sorted_steps == 0) & (np.abs(np.diff(left[order])) > 0.1)

    # Rows that are merely out of order make short runs. Long runs over the same time do not.
    flowing = (steps >= 0) & (steps <= limits.max_gap)
    run = np.cumsum(~flowing)
    in_long_run = flowing & (np.bincount(run)[run] >= 20)
    covered = sorted_steps[sorted_steps <= limits.max_gap].sum()
    if contradictions.sum() > 10 + 0.15 * len(time) or steps[in_long_run].sum() > 1.2 * covered:
        raise InputError("drives.error.several_recordings", drive=name)


def check_one_clock(name: str, logged: Columns) -> None:
    """Stops if a long silence parts all readings of some signal from all those of the lane."""
    columns = readings(logged)
    time = np.sort(columns["time"])
    pauses = time[1:][np.diff(time) > _LONG_SILENCE]
    if not len(pauses) or np.any(logged.get("time_of_day", False)):
        return
    spells = np.searchsorted(pauses, columns.pop("time"), side="right")
    heard = {
        quantity: set(np.unique(spells[~np.isnan(values)])) for quantity, values in columns.items()
    }
    lane = heard.get("left", set()) | heard.get("offset", set())
    if lane and (
        apart := [quantity for quantity, numbers in heard.items() if numbers and not numbers & lane]
    ):
        raise InputError("drives.error.other_clock", drive=name, names=apart)
