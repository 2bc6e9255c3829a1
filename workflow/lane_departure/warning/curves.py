"""A system's timely share and false alarms over a range of thresholds."""

import numpy as np

from lane_departure.core.arrays import Floats
from lane_departure.warning.frame_timeline import Scores
from lane_departure.warning.judge import AlarmJudge

# With a few dozen departures, the count at one share is too noisy to go by.
_AROUND = np.array([-0.1, -0.05, 0.0, 0.05, 0.1])
NEVER = 1.001
"""No score reaches this threshold."""


def shares_around(target: float) -> Floats:
    return np.asarray(np.clip(target + _AROUND, 0.01, 1))


def peak_scores(judge: AlarmJudge, scores: Scores, lead: float) -> Floats:
    """For each departure, the highest score from one horizon to `lead` seconds before it."""
    clock = judge.timeline.frame_clock
    firsts = np.searchsorted(clock, judge.crossed - judge.horizon)
    afters = np.searchsorted(clock, judge.crossed - lead, side="right")
    bounds = np.column_stack([firsts, afters]).ravel()
    peaks = np.fmax.reduceat(np.append(scores.values, 0), bounds)[::2]
    return np.where(afters > firsts, np.nan_to_num(peaks), 0)


def thresholds_reached(peaks: Floats, shares: Floats) -> Floats:
    """For each share, the threshold that so many of the peaks just reach."""
    levels = np.quantile(peaks if len(peaks) else [0], 1 - shares.clip(0, 1), method="lower")
    # A hair lower, so that the last digits of a score cannot decide an alarm.
    return np.asarray((np.floor(levels * 1e7 - 0.5) / 1e7).clip(min=0))


def read_at(timely: Floats, false_alarms: Floats, shares: Floats) -> Floats:
    """The false alarms where a curve first reaches each share; NaN if it never does.

    Each array has a row for each resample. A lower threshold may be less timely, since an alarm
    that begins too early does not count.
    """
    reached = np.maximum.accumulate(timely, axis=1)
    after = (reached[:, None, :] < shares[:, :, None] - 1e-9).sum(axis=2)
    beyond = after == timely.shape[1]
    after = after.clip(max=timely.shape[1] - 1)
    (low, high), (fewer, more) = (
        [np.take_along_axis(values, at, axis=1) for at in ((after - 1).clip(min=0), after)]
        for values in (reached, false_alarms)
    )
    way = np.divide(shares - low, high - low, out=np.ones_like(shares), where=high > low)
    return np.where(beyond, np.nan, fewer + way * (more - fewer))
