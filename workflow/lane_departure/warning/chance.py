"""Measures how often a system would seem to warn by luck.

A timer that beeps every second is "in time" for every departure. It gives itself away by beeping
just as often in mid-lane. So the calm driving in mid-lane is laid end to end, and each approach is
imagined at a random place in it. The *chance* is the share of those that would meet an alarm.
"""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask, Tables
from lane_departure.logs.drives.spans import Spans
from lane_departure.logs.sides import SIDES
from lane_departure.warning.driving import Driving
from lane_departure.warning.system_runs import SystemRun

LEAST_CALM_SECONDS = 10.0
"""With less calm driving than this, nothing shows that a system can keep quiet."""
# Metres. The car is in mid-lane while it is at most this much further from the centre than is usual
# in its drive.
_NEAR_USUAL_OFFSET = 0.1
_ROUNDING = 1e-6  # s


def calm_driving(system_run: SystemRun, is_calm: Mask) -> Tables:
    """Return how much calm driving each drive has, and when the system sounded in it.

    The table `calm` has each `drive`'s `seconds`. `calm_alarms` has each alarm's `drive`, `side`,
    `start` and `end`, counted in those seconds. `is_calm` is what `in_mid_lane` returns.
    """
    timeline = system_run.driving.timeline
    drives = timeline.drive_numbers
    names = timeline.tracks["drive"].array
    calm_seconds = system_run.coverage.seconds * is_calm
    by_drive = np.bincount(drives, calm_seconds)
    earlier_drives = np.cumsum(by_drive) - by_drive
    calm_clock = np.cumsum(calm_seconds) - earlier_drives[drives]  # at each frame's end
    begins_drive = np.diff(drives, prepend=-1) != 0

    alarms = []
    for side in SIDES.values():
        is_on = _sounds_in_calm(system_run, side, is_calm)
        goes_on = is_on & np.roll(is_on, 1) & ~begins_drive
        firsts = np.flatnonzero(is_on & ~goes_on)
        lasts = np.flatnonzero(is_on & ~np.roll(goes_on, -1))
        starts = calm_clock[firsts] - calm_seconds[firsts]
        columns = {"drive": names[firsts], "start": starts, "end": calm_clock[lasts]}
        alarms.append(pd.DataFrame(columns).assign(side=side))
    return {
        "calm": pd.DataFrame({"drive": names[begins_drive], "seconds": by_drive}),
        "calm_alarms": pd.concat(alarms),
    }


def chance_of_warning(
    calm: pd.DataFrame, alarms: pd.DataFrame, lengths: Floats, sides: Integers, hidden: int = 0
) -> float:
    """Return the share of some approaches that luck would have warned of, or NaN if unknown.

    Args:
        calm: The table of that name from `calm_driving`, for all drives in order of their names.
        alarms: Likewise, the table `calm_alarms`.
        lengths: For each approach, the seconds within which an alarm had to come.
        sides: The side of each approach: LEFT or RIGHT.
        hidden: So many further alarms may have sounded in mid-lane, unrecorded.
    """
    total = calm["seconds"].sum()
    if total < LEAST_CALM_SECONDS or not len(lengths):
        return np.nan
    drive_starts = (calm["seconds"].cumsum() - calm["seconds"]).set_axis(pd.Index(calm["drive"]))

    seconds_lucky = lengths * hidden / len(SIDES)
    for side in SIDES.values():
        own = alarms[alarms["side"] == side]
        seconds_on = (own["end"] - own["start"]).to_numpy(float)
        ends = own["end"].to_numpy(float) + drive_starts.loc[own["drive"]].to_numpy(float)
        # With alarms at 1-2 and 8-9 s of 10 s, the pauses are 2 (around the end) and 6 s. An
        # approach of 4 s meets one if it begins in the 2 s of alarm, or 2 + 4 s of the pauses.
        pauses = np.sort(np.diff(ends, prepend=ends[-1:] - total) - seconds_on)
        pauses = pauses[pauses > _ROUNDING]
        on_side = sides == side
        shorter_count = np.searchsorted(pauses, lengths[on_side])
        in_shorter = np.append(0, np.cumsum(pauses))[shorter_count]
        in_longer = (len(pauses) - shorter_count) * lengths[on_side]
        seconds_lucky[on_side] += seconds_on.sum() + in_shorter + in_longer
    return float(np.minimum(seconds_lucky / total, 1).mean())


def _sounds_in_calm(system_run: SystemRun, side: int, is_calm: Mask) -> Mask:
    """Return for each frame whether it is calm, and an alarm for the side is on or begins at it.

    An excursion's alarm may ring on for the grace after the car is back.
    """
    driving = system_run.driving
    timeline = driving.timeline
    alarms = system_run.alarms.for_side(side)
    back = driving.excursions["recovered_clock"].to_numpy(float)
    may_ring_on = Spans.merging(back, back + driving.judge.grace).covers(timeline.clock)
    is_on = timeline.is_on(alarms) & ~may_ring_on
    is_on[timeline.frame_at(alarms.starts)] = True  # A brief beep may lie between two frames.
    return is_on & is_calm


def in_mid_lane(driving: Driving) -> Mask:
    """Return for each frame whether the car is in mid-lane, with no excursion coming or ending."""
    timeline = driving.timeline
    excursions = driving.excursions
    busy = Spans.merging(
        excursions["earliest_alarm"].to_numpy(float), excursions["recovered_clock"].to_numpy(float)
    )
    offsets = (timeline.tracks["smooth_left"] - timeline.tracks["smooth_right"]).abs() / 2
    offsets = offsets.mask(busy.covers(timeline.clock))
    usual_offsets = offsets.groupby(timeline.drive_numbers).transform("median")
    return np.asarray(offsets <= usual_offsets + _NEAR_USUAL_OFFSET)
