"""Measures how often a system would seem to warn by luck.

A timer that beeps every second is "in time" for every departure. It gives itself away by beeping
just as often in mid-lane. So the calm driving in mid-lane is laid end to end, and each approach is
imagined at a random place in it. The *chance* is the share of those in which an alarm would begin.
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


def chance_of_warning(
    system_run: SystemRun, lengths: Floats, sides: Integers, hidden_alarms: int = 0
) -> float:
    """Return the share of some approaches that luck would have warned of, or NaN if unknown.

    Args:
        system_run: The system.
        lengths: For each approach, the seconds within which an alarm had to begin.
        sides: The side of each approach: LEFT or RIGHT.
        hidden_alarms: So many further alarms may have begun in mid-lane, unrecorded.
    """
    timeline = system_run.driving.timeline
    is_calm = _is_calm(system_run.driving)
    calm_clock = np.cumsum(system_run.coverage.seconds * is_calm)
    total = calm_clock[-1]
    if total < LEAST_CALM_SECONDS or not len(lengths):
        return np.nan

    seconds_lucky = np.zeros(len(lengths))
    for side in SIDES.values():
        frames = timeline.frame_at(system_run.alarms.for_side(side).starts)
        starts = calm_clock[frames[is_calm[frames]]]
        # With alarms at 1, 3 and 9 s of 10 s, the waits are 2 (around the end), 2 and 6 s. An
        # approach of 4 s catches one if it begins in 2 + 2 + 4 of the 10 s.
        waits = np.diff(starts, prepend=starts[-1:] - total)
        for i in np.flatnonzero(sides == side):
            seconds_lucky[i] = np.minimum(waits, lengths[i]).sum()
    seconds_lucky += lengths * hidden_alarms / len(SIDES)
    return float(np.minimum(seconds_lucky / total, 1).mean())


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
