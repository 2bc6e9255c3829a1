"""Finds the thresholds that are worth trying, and reads a system's trade-off curve.

A lower threshold warns of more departures in time, but raises more false alarms. A system's *curve*
is its timely share and its false alarms at a row of falling thresholds. Systems are tuned and
compared by how many false alarms their curves show at the same timely share.

The thresholds come from the *peaks*: the highest score shortly before each departure. A threshold
that 60% of the peaks reach warns of about 60% of the departures in time.
"""

import numpy as np

from lane_departure.core.arrays import Floats
from lane_departure.warning.frame_timeline import Scores
from lane_departure.warning.judge import AlarmJudge

SHARE_TOLERANCE = 1e-9
"""A share that falls short of another by no more than this rounding error still reaches it."""
_OFFSETS_FROM_TARGET = np.array([-0.1, -0.05, 0.0, 0.05, 0.1])
_LOWEST_SHARE = 0.01
_THRESHOLD_STEPS = 1e7  # Thresholds are given to seven decimals, which is one fewer than scores.


def shares_around(target: float) -> Floats:
    """Return five timely shares, from ten points below the `target` share to ten points above.

    With a few dozen departures, the count of false alarms at one share is too noisy to go by.
    """
    return np.asarray(np.clip(target + _OFFSETS_FROM_TARGET, _LOWEST_SHARE, 1))


def peak_scores(judge: AlarmJudge, scores: Scores, lead: float) -> Floats:
    """Return for each departure the highest score from one horizon to `lead` s before it.

    The peak is 0 if that window holds none of the `scores`.
    """
    clock = judge.timeline.active_clock
    starts = np.searchsorted(clock, judge.crossed - judge.horizon)
    stops = np.searchsorted(clock, judge.crossed - lead, side="right")
    # The windows 2:5 and 8:9 give the bounds 2 5 8 9. `reduceat` then takes the maximum of 2:5,
    # 5:8, 8:9 and 9:, and every second result is a window's. `fmax` passes over NaN.
    bounds = np.column_stack([starts, stops]).ravel()
    padded = np.append(scores.values, 0)  # A bound may lie just after the last frame.
    peaks = np.fmax.reduceat(padded, bounds)[::2]
    return np.where(stops > starts, np.nan_to_num(peaks), 0)


def thresholds_reached(peaks: Floats, shares: Floats) -> Floats:
    """Return for each of the `shares` a threshold that this share of the `peaks` just reaches."""
    if not len(peaks):
        peaks = np.zeros(1)
    thresholds = np.quantile(peaks, 1 - shares.clip(0, 1), method="lower")
    # A hair lower, so that the last digits of a score cannot decide an alarm.
    lowered = np.floor(thresholds * _THRESHOLD_STEPS - 0.5) / _THRESHOLD_STEPS
    return np.asarray(lowered.clip(min=0))


def false_alarms_at(timely: Floats, false_alarms: Floats, shares: Floats) -> Floats:
    """Return the false alarms where a curve first reaches each share, or NaN if it never does.

    Between two points, the curve is a straight line. A curve with the timely shares 0, 0.4 and 0.8
    and with 0, 10 and 30 false alarms has 20 false alarms at the share 0.6, and NaN at 0.9.

    Args:
        timely: The timely shares, with a row for each curve (such as one for each resample) and a
            column for each threshold, highest first.
        false_alarms: The false alarms, in the same layout.
        shares: For each curve, a row of the timely shares at which to read it. The result has this
            layout too.
    """
    point_count = timely.shape[1]
    # A lower threshold may be less timely, since an alarm that begins too early does not count.
    # So the best share so far is used: 0.4 0.3 0.8 becomes 0.4 0.4 0.8.
    reached = np.maximum.accumulate(timely, axis=1)

    # The axes are curve, share and point. The number of points that fall short of a share is also
    # the position of the first point that reaches it.
    falls_short = reached[:, None, :] < shares[:, :, None] - SHARE_TOLERANCE
    first_reaching = falls_short.sum(axis=2)
    is_out_of_reach = first_reaching == point_count
    after = first_reaching.clip(max=point_count - 1)
    before = (after - 1).clip(min=0)

    share_before = np.take_along_axis(reached, before, axis=1)
    share_after = np.take_along_axis(reached, after, axis=1)
    alarms_before = np.take_along_axis(false_alarms, before, axis=1)
    alarms_after = np.take_along_axis(false_alarms, after, axis=1)
    fraction = np.divide(
        shares - share_before,
        share_after - share_before,
        out=np.ones_like(shares),
        where=share_after > share_before,
    )
    interpolated = alarms_before + fraction * (alarms_after - alarms_before)
    return np.where(is_out_of_reach, np.nan, interpolated)
