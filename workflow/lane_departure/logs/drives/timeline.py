"""Looking back and ahead along a drive in seconds, whatever its sample rate.

`time` is always strictly increasing.
"""

import numpy as np

from lane_departure.core.arrays import Floats, Mask

# Clocks jitter, so ten steps of "0.1 s" must count as a second even if they add up to 0.999 s.
JITTER = 0.004


def last_time(time: Floats, happened: Mask) -> Floats:
    """When `happened` was last true, now included; minus infinity if it has not been yet."""
    return np.maximum.accumulate(np.where(happened, time, -np.inf))


def next_time(time: Floats, moments: Floats) -> Floats:
    """The first of the sorted `moments` at or after each time; infinity if none is left."""
    return np.append(moments, np.inf)[np.searchsorted(moments, time)]


def mean_between(time: Floats, values: Floats, start: Floats, end: Floats) -> Floats:
    """The time average of `values` over each interval; the value itself over an empty one."""
    area = np.append(0, np.cumsum(np.diff(time) * (values[1:] + values[:-1]) / 2))
    length = end - start
    swept = np.interp(end, time, area) - np.interp(start, time, area)
    empty = ~(length > 0)
    means: Floats = np.divide(swept, length, out=swept, where=~empty)
    means[empty] = np.interp(end[empty], time, values)
    return means


def trailing_mean(time: Floats, values: Floats, window: float, segment_start: Floats) -> Floats:
    """The mean over the last `window` seconds, looking no further back than `segment_start`."""
    return mean_between(time, values, np.maximum(time - window, segment_start), time)


def centred_mean(time: Floats, values: Floats, window: float, segment_start: Floats) -> Floats:
    """The mean over the window around each sample, which narrows at a break or a long step."""
    if not len(time):
        return values
    is_last = (np.diff(segment_start, append=np.inf) != 0) | (np.diff(time, append=np.inf) > window)
    segment_start = last_time(time, np.roll(is_last, 1))
    until = np.minimum.accumulate(np.where(is_last, time, np.inf)[::-1])[::-1]
    half = np.minimum(np.minimum(time - segment_start, until - time), window / 2)
    return mean_between(time, values, time - half, time + half)


def trailing_slope(time: Floats, values: Floats, window: float, segment_start: Floats) -> Floats:
    """Change per second: the mean over the window's later half against that of its earlier half."""
    start = np.maximum(time - window, segment_start)
    half = (time - start) / 2
    rise = mean_between(time, values, start + half, time) - mean_between(
        time, values, start, start + half
    )
    slopes: Floats = np.divide(rise, half, out=np.zeros_like(rise), where=half > 0)
    return slopes


def spaced(time: Floats, interval: float) -> Mask:
    """Pick samples about `interval` apart; all of them if they are no denser than that."""
    # Take the sample that is nearest to the due time, without waiting to see the next one.
    reach = np.maximum.accumulate(time + np.diff(time, prepend=time[:1]).clip(max=interval) / 2)
    following = np.maximum(np.searchsorted(reach, time + interval), np.arange(len(time)) + 1).data
    picked = np.zeros(len(time), dtype=bool)
    index = 0
    while index < len(time):
        picked[index] = True
        index = following[index]
    return picked
