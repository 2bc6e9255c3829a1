"""Looks back and ahead along a drive in seconds, whatever its sample rate.

Windows are measured in time and not in rows, so a drive gives the same result at any rate.
"""

import numpy as np

from lane_departure.core.arrays import Floats, Mask

# Clocks jitter, so ten steps of "0.1 s" must count as a second even if they add up to 0.999 s.
JITTER = 0.004  # s


def last_time(time: Floats, happened: Mask) -> Floats:
    """Return, for each sample, the latest `time` up to its own at which `happened` was true.

    The times 1, 2, 3 with the flags no, yes, no give -inf, 2, 2.
    """
    return np.maximum.accumulate(np.where(happened, time, -np.inf))


def next_time(time: Floats, moments: Floats) -> Floats:
    """Return the first of the sorted `moments` at or after each `time`.

    The times 1, 2, 3 with the one moment 2 give 2, 2, inf.
    """
    return np.append(moments, np.inf)[np.searchsorted(moments, time)]


def time_since(time: Floats, moments: Floats) -> Floats:
    """Return the seconds to each `time` from the latest of the sorted `moments` at or before it.

    The times 1, 2, 3 with the one moment 2 give inf, 0, 1.
    """
    moments_so_far = np.searchsorted(moments, time, side="right")
    seconds: Floats = time - np.append(-np.inf, moments)[moments_so_far]
    return seconds


def mean_between(time: Floats, values: Floats, start: Floats, end: Floats) -> Floats:
    """Return the time average of a signal over each interval, or its value at an empty one.

    Args:
        time: The time of each sample in s, strictly increasing.
        values: The signal at each sample.
        start: The time at which each interval begins.
        end: The time at which each interval ends.
    """
    # This is the area under the signal up to each sample. The values 0, 2, 2 at 0, 1, 2 s give
    # 0, 1, 3, so the mean from 1 s to 2 s is (3 - 1) / 1.
    area_so_far = np.append(0, np.cumsum(_step_areas(time, values)))
    length = end - start
    area = np.interp(end, time, area_so_far) - np.interp(start, time, area_so_far)
    is_empty = ~(length > 0)
    means: Floats = np.divide(area, length, out=area, where=~is_empty)
    means[is_empty] = np.interp(end[is_empty], time, values)
    return means


def _step_areas(time: Floats, values: Floats) -> Floats:
    """Return the area under a signal from each sample to the next, by the trapezoid rule."""
    areas: Floats = np.diff(time) * (values[1:] + values[:-1]) / 2
    return areas


def trailing_mean(time: Floats, values: Floats, window: float, segment_start: Floats) -> Floats:
    """Return the mean of a signal over the window that ends at each sample.

    Args:
        time: The time of each sample in s, strictly increasing.
        values: The signal at each sample.
        window: How many seconds to look back.
        segment_start: For each sample, the time before which its window must not reach.
    """
    start = np.maximum(time - window, segment_start)
    return mean_between(time, values, start, time)


def centred_mean(time: Floats, values: Floats, window: float, segment_start: Floats) -> Floats:
    """Return the mean of a signal over the window around each sample.

    The window narrows on both sides so as not to reach beyond its segment, or into a time step
    that is longer than the window.

    Args:
        time: The time of each sample in s, strictly increasing.
        values: The signal at each sample.
        window: The full width of the window in s.
        segment_start: For each sample, the time at which its segment began.
    """
    if not len(time):
        return values
    ends_segment = np.diff(segment_start, append=np.inf) != 0
    precedes_long_step = np.diff(time, append=np.inf) > window
    # Cut the drive into pieces there. If the samples at 1, 2, 3 s form the pieces [1, 2] and [3],
    # then `piece_start` is 1, 1, 3 and `piece_end` is 2, 2, 3.
    ends_piece = ends_segment | precedes_long_step
    piece_start = last_time(time, np.roll(ends_piece, 1))
    piece_end = np.minimum.accumulate(np.where(ends_piece, time, np.inf)[::-1])[::-1]
    half_window = np.minimum(np.minimum(time - piece_start, piece_end - time), window / 2)
    return mean_between(time, values, time - half_window, time + half_window)


def trailing_slope(time: Floats, values: Floats, window: float, segment_start: Floats) -> Floats:
    """Return a signal's change per second over the window that ends at each sample.

    It compares the mean over the window's later half with that over its earlier half. The first
    sample of a segment has the slope 0.

    Args:
        time: The time of each sample in s, strictly increasing.
        values: The signal at each sample.
        window: How many seconds to look back.
        segment_start: For each sample, the time before which its window must not reach.
    """
    start = np.maximum(time - window, segment_start)
    half_window = (time - start) / 2
    middle = start + half_window
    rise = mean_between(time, values, middle, time) - mean_between(time, values, start, middle)
    slopes: Floats = np.divide(rise, half_window, out=np.zeros_like(rise), where=half_window > 0)
    return slopes


def pick_spaced(time: Floats, interval: float) -> Mask:
    """Return which samples to keep so that their `time` advances by about `interval` seconds.

    All are kept if they are no denser than that.
    """
    # The sample nearest to the due time must be picked without waiting to see the next one. So a
    # sample stands for any due time up to half a step after it. Of samples at 0, 0.03, 0.06, 0.09
    # and 0.12 s, the fourth reaches to 0.105 s, and is picked for the due time 0.1 s.
    half_steps = np.diff(time, prepend=time[:1]).clip(max=interval) / 2
    reach = np.maximum.accumulate(time + half_steps)
    # For each sample, this is the one to pick after it. The loop reads `.data`, a memoryview,
    # faster than it would read the array.
    successors = np.maximum(np.searchsorted(reach, time + interval), np.arange(len(time)) + 1).data
    picked = np.zeros(len(time), dtype=bool)
    index = 0
    while index < len(time):
        picked[index] = True
        index = successors[index]
    return picked
