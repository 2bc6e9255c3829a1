"""A system's timely share and false alarms over a range of thresholds."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lane_departure.core.arrays import Floats
from lane_departure.warning.judge import AlarmJudge, Outcomes

# With a few dozen departures, the count at one share is too noisy to go by.
_AROUND = np.array([-0.1, -0.05, 0.0, 0.05, 0.1])
NEVER = 1.001
"""No score reaches this threshold, so the alarm sounds only at the line."""


def shares_around(target: float) -> Floats:
    return np.asarray(np.clip(target + _AROUND, 0.01, 1))


@dataclass(frozen=True)
class Curve:
    thresholds: Floats
    """Highest first."""
    outcomes: list[Outcomes]

    @classmethod
    def of(cls, judge: AlarmJudge, scores: Floats, release: float, thresholds: Floats) -> Self:
        stream = judge.stream
        alarms = (stream.alarm(scores, threshold, release) for threshold in thresholds)
        return cls(thresholds, [judge.outcomes(stream.spans(on)) for on in alarms])

    @property
    def leads(self) -> Floats:
        """A row for each threshold, and a column for each departure."""
        return np.array([each.leads for each in self.outcomes])

    @property
    def false_alarms(self) -> Floats:
        return np.array([len(each.false_onsets) for each in self.outcomes], dtype=np.float64)


def telling_thresholds(judge: AlarmJudge, scores: Floats, lead: float, shares: Floats) -> Floats:
    """Those that so many of the departures just reach, `lead` seconds before the line."""
    clock = judge.stream.frame_clock
    firsts = np.searchsorted(clock, judge.crossed - judge.horizon)
    afters = np.searchsorted(clock, judge.crossed - lead, side="right")
    peaks = [
        scores[first:after].max(initial=0) for first, after in zip(firsts, afters, strict=True)
    ]
    levels = np.quantile(peaks or [0], 1 - shares.clip(0, 1), method="lower")
    # A hair lower, so that the last digits of a score cannot decide an alarm.
    return np.asarray(np.unique([NEVER, *(np.floor(levels * 1e7 - 0.5) / 1e7).clip(min=0)])[::-1])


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
        [np.take_along_axis(each, at, axis=1) for at in ((after - 1).clip(min=0), after)]
        for each in (reached, false_alarms)
    )
    way = np.divide(shares - low, high - low, out=np.ones_like(shares), where=high > low)
    return np.where(beyond, np.nan, fewer + way * (more - fewer))
