"""Finds when the car set out towards a line, and when it had come back from it.

A warning that begins on the way is that departure's, however slowly the car drifts. Each function
takes the samples that lead up to the line. The way back is the same with the time reversed.
"""

import numpy as np

from lane_departure.core.arrays import Floats

LONGEST_APPROACH = 120.0  # s

# A car that gains less than _LEAST_PROGRESS on the line within a pause is not approaching it. In
# mid-lane a short pause ends the approach. Once the car is off-centre, only a long one does.
_LEAST_PROGRESS = 0.06  # m
_SHORT_PAUSE = 2.0  # s
_LONG_PAUSE = 10.0  # s
_OFF_CENTRE = 0.15  # m towards the line
_AT_CENTRE = 0.05  # m towards the line, which noise could explain
_TURNED_BACK = 0.15  # m away from the line


def approach_start(time: Floats, margin: Floats, central_margin: float) -> float:
    """Return the time at which the car set out on the unbroken move that took it to the line.

    Args:
        time: The time of each sample in s. At the last, the car is at the line.
        margin: The margin at each in m.
        central_margin: The margin in m that the car would have in the lane's centre.
    """
    brisk_start = _end_of_last_pause(time, margin, _SHORT_PAUSE)
    # The margins 0.2, 0.5, 0.1 are followed by at most 0.5, 0.5, 0.1. The car turned back after the
    # first.
    highest_later = np.maximum.accumulate(margin[::-1])[::-1]
    last_turned_back = time[margin < highest_later - _TURNED_BACK].max(initial=-np.inf)
    is_mid_lane = margin >= central_margin - min(_OFF_CENTRE, central_margin / 3)
    is_since = time >= time[is_mid_lane].max(initial=last_turned_back)
    slow_start = _end_of_last_pause(time[is_since], margin[is_since], _LONG_PAUSE)
    return min(brisk_start, slow_start)


def last_at_centre(time: Floats, margin: Floats, central_margin: float) -> float:
    """Return the last `time` at which the car was at the lane's centre, or else the first.

    `margin` and `central_margin` are as for `approach_start`.
    """
    is_at_centre = margin >= central_margin - _AT_CENTRE
    return float(time[is_at_centre].max(initial=time[0]))


def _end_of_last_pause(time: Floats, margin: Floats, pause: float) -> float:
    """Return the time at which the car last began to gain on the line, after such a pause."""
    progress = np.interp(time - pause, time, margin) - margin
    last_paused = np.flatnonzero(progress < _LEAST_PROGRESS)[-1]
    # The end of a pause is noticed late, so go back to where the car was furthest from the line.
    in_pause = np.flatnonzero(time[: last_paused + 1] >= time[last_paused] - pause)
    is_furthest = margin[in_pause] >= margin[in_pause].max() - _LEAST_PROGRESS / 2
    return float(time[in_pause[is_furthest][-1]])
