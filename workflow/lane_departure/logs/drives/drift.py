"""Measures how fast the car moved towards a line.

The drift is the car's lateral speed towards the line, which is the rate at which the margin falls.
"""

from typing import NamedTuple

import numpy as np

from lane_departure.core.arrays import Floats, Integers, Mask

_LOOK_BACK = 1  # s over which the drift before a sample is measured
_LEAST_TRACKED = 0.5  # s of that time which must have been tracked

# The drift at a crossing is measured for as long, on each side of it, as the car needs for _REACH.
_REACH = 0.25  # m
_SHORTEST_HALF_WINDOW = 0.5  # s
_LONGEST_HALF_WINDOW = 2.5  # s
_SLOWEST_DRIFT = 0.01  # m/s; this keeps the window's length from a division by 0
_ROUNDING = 1e-6  # s; this keeps a sample at the very end of the window inside it
_ERROR_IN_DEVIATIONS = 4  # how far noise may shift one end of the window against the other


class Drift(NamedTuple):
    """A measured speed towards a line. Both fields are NaN if there were too few samples."""

    speed: float
    """In m/s."""
    error: float
    """By how many m/s the tracker's noise may have changed it."""


def drift_before(time: Floats, margin: Floats, segment_start: Floats, chosen: Integers) -> Floats:
    """Return the drift in m/s over the second before each chosen sample.

    It is 0 if less than half of that second was tracked.

    Args:
        time: The time of each tracked sample in s.
        margin: The margin at each in m.
        segment_start: For each, the time at which its segment began.
        chosen: The positions of the samples whose drift is wanted.
    """
    if not len(time):
        return np.empty(0)
    start = np.maximum(time[chosen] - _LOOK_BACK, segment_start[chosen])
    seconds = time[chosen] - start
    gained = np.interp(start, time, margin) - margin[chosen]
    is_measurable = seconds >= _LEAST_TRACKED
    drift: Floats = np.divide(gained, seconds, out=np.zeros_like(gained), where=is_measurable)
    return drift


def drift_around(
    time: Floats, margin: Floats, moment: float, earliest: float, latest: float, noise: float
) -> Drift:
    """Return the drift around a moment, from a straight line fitted to the margin.

    A slow drift is measured for longer, so that the car moves far compared with the noise.

    Args:
        time: The time of each tracked sample in s.
        margin: The margin at each in m.
        moment: The time on which the window is centred, if it can be.
        earliest: The window is cut off before this time.
        latest: The window is moved back so as to end by this time.
        noise: The least standard deviation in m to assume for the tracker's noise.
    """

    def fit_within(half_window: float) -> Drift:
        end = min(latest, moment + half_window)
        start = max(earliest, end - 2 * half_window)
        window = slice(np.searchsorted(time, start), np.searchsorted(time, end + _ROUNDING))
        return _fit_drift(time[window], margin[window], noise)

    rough = fit_within(_SHORTEST_HALF_WINDOW)
    seconds_needed = _REACH / np.fmax(rough.speed, _SLOWEST_DRIFT)
    return fit_within(float(np.clip(seconds_needed, _SHORTEST_HALF_WINDOW, _LONGEST_HALF_WINDOW)))


def look_back(time: Floats, jumped: Mask, sample: int, seconds: float) -> int:
    """Return the position of the earliest sample within a look back, which stops at a jump.

    Args:
        time: The time of each tracked sample in s.
        jumped: Whether a line jumped at each.
        sample: The position of the sample from which to look back.
        seconds: How far to look back at most.
    """
    first = int(np.searchsorted(time, time[sample] - seconds))
    jumps = np.flatnonzero(jumped[first : sample + 1])
    return first + int(jumps.max(initial=0))


def _fit_drift(time: Floats, margin: Floats, noise: float) -> Drift:
    """Return the drift by a least-squares line through all these samples."""
    if len(time) < 2:
        return Drift(np.nan, np.nan)
    centred_time = time - time.mean()
    centred_margin = margin - margin.mean()
    slope = (centred_time @ centred_margin) / (centred_time @ centred_time)
    scatter = (centred_margin - slope * centred_time).std()
    error = _ERROR_IN_DEVIATIONS * max(noise, scatter) / np.ptp(centred_time)
    return Drift(float(-slope), float(error))
