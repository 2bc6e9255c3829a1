"""Decide which samples of a drive to believe, from each sample and its past alone."""

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.core.contracts import ROW_STATUSES
from lane_departure.logs.drives.timeline import JITTER, last_time, next_time
from lane_departure.logs.settings import Cleaning, DriveSettings
from lane_departure.logs.sides import SIDES

JUMP_WINDOW = 0.1  # s
FASTEST_SWERVE = 2.5  # m/s sideways; over a long step, only a faster move is a jump
_TRACKED = ("row", "time", "left", "right", "speed", "yaw_rate", "curvature", "heading")


def lines_moved(left: Floats, right: Floats) -> Mask:
    """Whether either line differs from the sample before."""
    moved: Mask = (np.diff(left, prepend=np.nan) != 0) | (np.diff(right, prepend=np.nan) != 0)
    return moved


def best_confidence(samples: Columns) -> Floats:
    """The confidence in the better line. It is NaN, and so never too low, if neither has one."""
    best: Floats = np.fmax(*(samples[f"confidence_{side}"] for side in SIDES))
    return best


def faults(samples: Columns, settings: DriveSettings, step: float) -> np.ndarray:
    """For aligned samples, the place in ROW_STATUSES of the first reason not to believe each one.

    `step` is the tracker's resolution if that is coarse, and else 0.
    """
    time, left, right, speed, lane_row = (
        samples[name] for name in ("time", "left", "right", "speed", "lane_row")
    )
    limits = settings.cleaning
    narrowest, widest = limits.lane_width
    lane = np.flatnonzero(lane_row)
    steps = np.diff(time[lane], prepend=np.nan)
    repeated, moved = np.zeros((2, len(time)), dtype=bool)
    repeated[lane] = steps == 0
    moved[lane] = lines_moved(left[lane], right[lane])
    other_signal = ~lane_row
    if other_signal.any():
        # A row between two lane readings in step is another signal's. Else it is a loss.
        usual_step = np.median(steps[steps > 0]) if (steps > 0).any() else 0
        following = next_time(time, time[lane])
        between = (following - last_time(time, lane_row) < 1.5 * usual_step) | (following == time)
        other_signal &= between | samples["of_other_signal"]
    frozen = time - last_time(time, moved) >= limits.frozen_after - JITTER
    if step:
        frozen[lane] &= ~_ends_in_one_step(left[lane], right[lane], step)
    reasons = {
        "no_time": np.isnan(time),
        "other_signal": other_signal,
        "repeated_time": repeated,
        "line_lost": ~lane_row | np.isnan(left + right),
        "frozen": frozen,
        "low_confidence": best_confidence(samples) < limits.min_confidence,
        "lane_width": (left + right < narrowest) | (left + right > widest),
        "no_speed": np.isnan(speed),
        "slow": speed < settings.min_speed,
    }
    places = np.array([*map(ROW_STATUSES.index, [*reasons, "used"])], dtype=np.int8)
    return np.select(list(reasons.values()), list(places[:-1]), places[-1])


def tracked(samples: Columns, believed: Mask, settings: DriveSettings) -> Columns:
    """The believed samples, cut into stretches over which the lines move smoothly.

    Adds `jumped`, `since` (when the stretch began), and for each side the `margin_` from the tyre
    to the marking. A dropout shorter than `max_gap` does not end a stretch.
    """
    names = (*_TRACKED, "confidence_left", "confidence_right")
    track = {name: samples[name][believed] for name in names}
    time = track["time"]
    left = track["left"]
    right = track["right"]
    gap = ~(np.diff(time, prepend=np.nan) <= settings.cleaning.max_gap + JITTER)
    track["jumped"] = ~gap & _jumped(time, left, right, settings.cleaning)
    track["since"] = last_time(time, gap | track["jumped"])
    return track | {f"margin_{side}": track[side] - settings.clearance for side in SIDES}


def longest_update_interval(settings: DriveSettings) -> float:
    """Readings further apart than this cannot show a crossing coming within the horizon."""
    return min(settings.horizon / 2, settings.cleaning.max_gap, settings.cleaning.frozen_after)


def _ends_in_one_step(left: Floats, right: Floats, step: float) -> Mask:
    """Coarse readings stay the same while the car does. A frozen tracker leaps when it thaws."""
    moves = np.maximum(*(np.abs(np.diff(line, append=np.inf)) for line in (left, right)))
    changes = np.flatnonzero(moves != 0)
    is_one: Mask = moves[changes[np.searchsorted(changes, np.arange(len(moves)))]] < 1.5 * step
    return is_one


def _jumped(time: Floats, left: Floats, right: Floats, limits: Cleaning) -> Mask:
    # Compared with 0.1 s ago, not the row before: a fast log may spread a jump over several rows.
    before = (np.searchsorted(time, time - JUMP_WINDOW + JITTER) - 1).clip(min=0)
    allowed = np.maximum(limits.max_jump, FASTEST_SWERVE * (time - time[before]))
    jumped: Mask = np.maximum(np.abs(left - left[before]), np.abs(right - right[before])) > allowed
    return jumped
