"""Measures how often a system would seem to warn by luck.

A timer that beeps every second is "in time" for every departure. It gives itself away by beeping
just as often in mid-lane. So the calm driving in mid-lane is laid end to end, and each approach is
imagined at a random place in it. The *chance* is the share of those that would meet an alarm.
"""

import numpy as np

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.logs.drives.spans import Spans
from lane_departure.logs.sides import SIDES
from lane_departure.warning.driving import Driving
from lane_departure.warning.system_runs import SystemRun

LEAST_CALM_SECONDS = 10.0
"""With less calm driving than this, nothing shows that a system can keep quiet."""
# Metres. The car is in mid-lane while it is at most this much further from the centre than usual.
_NEAR_USUAL_OFFSET = 0.1
_ROUNDING = 1e-6  # s


def chance_of_warning(
    system_run: SystemRun, lengths: Floats, sides: Integers, hidden_alarms: int = 0
) -> float:
    """Return the share of some approaches that luck would have warned of, or NaN if unknown.

    Args:
        system_run: The system.
        lengths: For each approach, the seconds within which an alarm had to come.
        sides: The side of each approach: LEFT or RIGHT.
        hidden_alarms: So many further alarms may have sounded in mid-lane, unrecorded.
    """
    is_calm = _is_calm(system_run.driving)
    calm_seconds = system_run.coverage.seconds * is_calm
    calm_clock = np.cumsum(calm_seconds)
    total = calm_clock[-1]
    if total < LEAST_CALM_SECONDS or not len(lengths):
        return np.nan

    seconds_lucky = np.zeros(len(lengths))
    for side in SIDES.values():
        is_on = _sounds_in_calm(system_run, side, is_calm)
        seconds_on = calm_seconds[is_on]
        # With alarms at 1-2 and 8-9 s of 10 s, the pauses are 2 (around the end) and 6 s. An
        # approach of 4 s meets one if it begins in the 2 s of alarm, or 2 + 4 s of the pauses.
        ends = calm_clock[is_on]
        pauses = np.diff(ends, prepend=ends[-1:] - total) - seconds_on
        pauses = pauses[pauses > _ROUNDING]
        for i in np.flatnonzero(sides == side):
            seconds_lucky[i] = seconds_on.sum() + np.minimum(pauses, lengths[i]).sum()
    seconds_lucky += lengths * hidden_alarms / len(SIDES)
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


def _is_calm(driving: Driving) -> Mask:
    """Return for each frame whether the car is in mid-lane, with no excursion coming or ending."""
    timeline = driving.timeline
    excursions = driving.excursions
    busy = Spans.merging(
        excursions["earliest_alarm"].to_numpy(float), excursions["recovered_clock"].to_numpy(float)
    )
    offsets = (
        timeline.tracks["smooth_left"] - timeline.tracks["smooth_right"]
    ).abs().to_numpy() / 2
    is_calm = ~busy.covers(timeline.clock) & ~np.isnan(offsets)
    if not is_calm.any():
        return np.asarray(is_calm)
    return np.asarray(is_calm & (offsets <= np.median(offsets[is_calm]) + _NEAR_USUAL_OFFSET))
