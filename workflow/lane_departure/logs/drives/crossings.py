"""Find each time that the car goes over a lane line, or may have, and say whether it counts.

An excursion lasts until the car is clearly back in its lane, so noise and wobbles on the line
neither split it nor hide it. All of this looks ahead, and so serves only to label and to judge.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Integers, Mask
from lane_departure.logs.drives.cleaning import FASTEST_SWERVE
from lane_departure.logs.drives.drift import approach_start, drift_around, drift_before
from lane_departure.logs.drives.timeline import JITTER, centred_mean, last_time

SMOOTHING = 0.2  # s; enough to halve white noise at 10 Hz, and too little to flatten a swerve
# A crossing goes this deep for this long, or else stays over the line for RIDING_TIME in all.
MIN_DEPTH, MIN_TIME_OVER, RIDING_TIME = 0.02, 0.15, 1.0  # m, s, s
# The car is back in its lane once it is WELL_INSIDE, or has been CLEAR for CLEAR_TIME.
WELL_INSIDE, CLEAR, CLEAR_TIME = 0.15, 0.05, 2.0  # m, m, s
# A car that would reach the line within this time, as the lines are lost, may have crossed it.
LOST_APPROACH = 5.0  # s
SLOWEST_APPROACH = 0.05  # m/s
LONGEST_BRIDGE = 2.0  # s of lost lines, across which the time of a crossing is interpolated
LONGEST_LOSS = 30.0  # s of lost lines, after which a car near the line is on a new excursion
# A tracker that has just jumped, or just found the lines, often swings over one. So a crossing
# must follow SETTLED seconds of tracking, since the last jump and within the last RECENT seconds.
SETTLED = 1.0
RECENT = 5.0
_LANE_CHANGE_WITHIN = 3.0  # s; no car crosses a whole lane unseen in less

CROSSED = "crossed"


class Excursion(NamedTuple):
    time: float
    end: float
    side: str
    reason: str
    """`crossed`, or why it does not count."""
    closest: float
    drift: float
    drift_error: float
    approach: float
    """When the car began to move towards the line."""
    seconds_over: float
    """How long the tracker showed it over the line."""


def find_excursions(lines: list["Line"]) -> Columns:
    """The fields of `Excursion`, in time order."""
    found = sorted(excursion for line in lines for excursion in line.excursions())
    for place in range(1, len(found)):
        before, after = found[place - 1 : place + 1]
        is_other_line = after.side != before.side and before.reason != "touch"
        is_soon = after.time - before.end <= _LANE_CHANGE_WITHIN
        if after.reason in ("jump", "found_over_line") and is_other_line and is_soon:
            found[place] = after._replace(reason="new_lane")
    return {
        name: np.array([excursion[place] for excursion in found], object if kind is str else kind)
        for place, (name, kind) in enumerate(Excursion.__annotations__.items())
    }


class Line:
    """The car's margin to the line on one side."""

    def __init__(self, track: Columns, side: str) -> None:
        self.side = side
        self.time = track["time"]
        self.segment_start = track["since"]
        self.raw = track[f"margin_{side}"]
        self.margin = centred_mean(self.time, self.raw, SMOOTHING, self.segment_start)
        self.left = track["left"]
        self.right = track["right"]
        self.jumped = track["jumped"]
        self.steps = np.diff(self.time, append=np.inf)
        self.breaks: Mask = np.diff(self.segment_start, append=np.inf) != 0
        """The last sample of each stretch."""
        self.lost_approaching = self._lost_approaching()

    def at(self, time: Floats, otherwise: Floats) -> tuple[Floats, Mask]:
        """The smoothed margin, and whether the line was then seen. If not, it is `otherwise`."""
        if not len(self.time):
            return otherwise, np.zeros(len(time), dtype=bool)
        latest = np.searchsorted(self.time, time, side="right") - 1
        seen = (latest >= 0) & ((self.time[latest] == time) | ~self.breaks[latest])
        return np.where(seen, np.interp(time, self.time, self.margin), otherwise), seen

    def _lost_approaching(self) -> Mask:
        """The last samples before a loss of the lines, in which the car would reach this one."""
        last = np.flatnonzero(self.breaks & ~np.append(self.jumped[1:], False))
        drift = drift_before(self.time, self.margin, self.segment_start, last)
        reach = drift * np.minimum(self.steps[last], LOST_APPROACH)
        lost = np.zeros(len(self.time), dtype=bool)
        lost[last] = (drift >= SLOWEST_APPROACH) & (reach > self.margin[last])
        return lost

    def excursions(self) -> Iterator[Excursion]:
        near = (self.raw < 1e-9) | (self.margin < 0) | self.lost_approaching
        if not near.any():
            return
        clear_for = self.time - np.maximum(
            last_time(self.time, near | (self.margin < CLEAR)), self.segment_start
        )
        is_back = ~near & ((self.margin >= WELL_INSIDE) | (clear_for >= CLEAR_TIME))
        begins_anew = is_back | np.roll(self.steps > LONGEST_LOSS, 1)
        samples = np.flatnonzero(near)
        for run in np.split(samples, np.flatnonzero(np.diff(begins_anew.cumsum()[samples])) + 1):
            yield self._excursion(run)

    def _excursion(self, near: Integers) -> Excursion:
        first = int(near[0])
        last = int(near[-1])
        within = slice(first, last + 1)
        over = self._first_spell_that_counts(near[self.margin[near] < 0])
        lost = bool(self.breaks[within].any())
        start = first if over is None else over
        is_seen = self._is_entry_seen(start)
        time = self._entry_time(start) if is_seen else float(self.time[start])
        deepest = first + int(self.margin[within].argmin())
        drift, error = self._drift(time, start - is_seen, deepest)
        if self.lost_approaching[first] and self.raw[first] >= 0 and not (over and is_seen):
            reason = "lines_lost"
        elif not is_seen:
            reason = "jump" if self.jumped[start] else "found_over_line"
        elif drift > FASTEST_SWERVE:  # A tracker may slide to another line, and not leap.
            reason = "jump"
        elif over is None:
            reason = "lines_lost" if lost else "touch"
        else:
            reason = CROSSED if self._seconds_tracked(start) >= SETTLED - JITTER else "unsettled"
        if reason == "lines_lost":
            start = first
            time = min(time, float(self.time[first]))
            drift, error = self._drift(time, first, first)
        approach = approach_start(self.time, self.margin, self.jumped, start)
        end = max(time, float(self.time[last]))
        closest = float(self.margin[deepest])
        beyond = near[(np.minimum(self.raw[near], self.margin[near]) < 1e-9) & ~self.breaks[near]]
        seconds = float(self.steps[beyond].sum())
        return Excursion(time, end, self.side, reason, closest, drift, error, approach, seconds)

    def _first_spell_that_counts(self, over: Integers) -> int | None:
        """The first sample of that spell over the line."""
        seconds = []
        for spell in np.split(over, np.flatnonzero(np.diff(over) > 1) + 1) if len(over) else ():
            first = int(spell[0])
            after = int(spell[-1]) + 1
            began = self.time[first] if self.breaks[first - 1] else self._zero(self.margin, first)
            ended = (
                self.time[after - 1] if self.breaks[after - 1] else self._zero(self.margin, after)
            )
            seconds.append(ended - began)
            if seconds[-1] >= MIN_TIME_OVER and self.margin[spell].min() <= -MIN_DEPTH:
                return first
        return int(over[0]) if sum(seconds) >= RIDING_TIME else None

    def _is_entry_seen(self, sample: int) -> bool:
        """Whether the car was tracked up to it, or lost only briefly on its way there."""
        before = sample - 1
        is_bridged = self.lost_approaching[before] and self.steps[before] <= LONGEST_BRIDGE
        return bool(not self.breaks[before] or is_bridged)

    def _drift(self, moment: float, sample: int, deepest: int) -> tuple[float, float]:
        """From the start of the sample's stretch to the deepest point, or a loss of the lines."""
        stretch = self.segment_start[np.searchsorted(self.time, moment)]
        stretch_end = self.time[np.searchsorted(self.segment_start, stretch, side="right") - 1]
        latest = min(stretch_end, max(self.time[deepest], moment))
        # Noise that wanders passes for drift, but shows in the lane's width.
        nearby = slice(*np.searchsorted(self.time, [moment - RECENT, moment + RECENT]))
        noise = float((self.left[nearby] + self.right[nearby]).std() / np.sqrt(2))
        return drift_around(self.time, self.raw, moment, self.segment_start[sample], latest, noise)

    def _seconds_tracked(self, sample: int) -> float:
        first = int(np.searchsorted(self.time, self.time[sample] - RECENT))
        first += int(np.flatnonzero(self.jumped[first : sample + 1]).max(initial=0))
        return float(self.steps[first:sample][~self.breaks[first:sample]].sum())

    def _entry_time(self, sample: int) -> float:
        for margin in (self.margin, self.raw):
            if margin[sample] < 0 <= margin[sample - 1]:
                return self._zero(margin, sample)
        return float(self.time[sample])

    def _zero(self, margin: Floats, sample: int) -> float:
        """When the margin passed 0 on its way to this sample, whatever the sample rate."""
        share = margin[sample - 1] / (margin[sample - 1] - margin[sample])
        return float(self.time[sample - 1] + share * self.steps[sample - 1])
