"""What came of each alarm and each departure. Trained and logged systems are judged alike.

Take an alarm for the left, and the two horizons (2 s by default) after it starts:

- A departure to the left begins, or is under way: the alarm belongs to that departure.
- Else the driver signalled left, or crossed that line on purpose: the alarm is *excused*.
- Else the tracker may have missed a crossing of that line: the alarm is *unverifiable*.
- Else the log shows that the car stayed in its lane: the alarm is *false*.

`AlarmJudge.outcomes` asks these questions.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.sides import SIDES
from lane_departure.warning.frame_timeline import Alarms, FrameTimeline

SAME_ALARM_WITHIN = 2.0  # s; a driver hears beeps that come closer together as one alarm
COUNTS_AGAIN_AFTER = 5.0  # s; or an alarm that never stopped would be a single false alarm
GRACE_HORIZONS = 2.0  # an alarm is for a crossing that follows its start within so many horizons
UNSEEN_DRIFT = 1.0  # m/s; how fast the car may move sideways while the lines are lost
FALSE, EXCUSED, UNVERIFIABLE = range(3)
KIND_NAMES = ("false_alarm", "excused", "unverifiable")


class Outcomes(NamedTuple):
    leads: Floats
    """How long before each departure its alarm began: negative after it, NaN without one."""
    onsets: Floats
    """Of the alarms that are for no departure. The rest describes these."""
    sides: Integers
    frames: Integers
    kinds: Integers
    ages: Floats
    """How long the alarm had been on: 0, unless this is a repeat."""


class Periods:
    """Spells on the clock, each on one side of the lane."""

    def __init__(self, starts: Floats, ends: Floats, sides: Integers) -> None:
        self._by_side = {}
        for side in SIDES.values():
            on_side = np.flatnonzero(sides == side)
            on_side = on_side[np.argsort(starts[on_side])]
            self._by_side[side] = (
                np.append(starts[on_side], np.inf),
                np.maximum.accumulate(ends[on_side]),
            )

    def meet(self, moments: Floats, sides: Integers, within: float) -> Mask:
        """Whether one is under way on one of those sides at each moment, or begins `within`."""
        found = np.zeros(len(moments), dtype=bool)
        for side, (starts, ends) in self._by_side.items():
            following = starts[np.searchsorted(ends, moments - JITTER)]
            found |= (sides & side > 0) & (following <= moments + within + JITTER)
        return found


class AlarmJudge:
    """An alarm is judged by its start, so leaving it on until a crossing comes gains nothing."""

    def __init__(
        self, timeline: FrameTimeline, excursions: pd.DataFrame, settings: DriveSettings
    ) -> None:
        """The `excursions` are in order, with `start_clock`, `end_clock` and `side_bit`."""
        self.timeline = timeline
        self.min_lead = settings.lead_needed
        self.horizon = settings.horizon
        self.grace = GRACE_HORIZONS * settings.horizon
        self.departures = excursions[excursions["departure"]]
        self.crossed, self.returned, self._sides = _columns(self.departures)
        self.departure_frames = timeline.frame_at(self.crossed)
        self._departing = Periods(self.crossed, self.returned, self._sides)
        # The far side of a lane change is no new crossing, and a touch of the line none at all.
        others = excursions[~excursions["departure"]]
        is_meant = others["intended"] | (others["reason"] == "new_lane")
        self._meant = Periods(*_columns(others[is_meant]))
        in_doubt = others[~is_meant & ~others["reason"].isin(["touch", "tracker_error"])]
        self._disproved = Periods(*_columns(others[others["reason"] == "tracker_error"]))
        possible = zip(_columns(in_doubt), *_unseen(timeline), strict=True)
        self._possible = Periods(*map(np.concatenate, possible))
        self._signalling = timeline.tracks["signalling"].to_numpy()

    def outcomes(self, alarms: Alarms) -> Outcomes:
        leads, credited = self._leads(alarms)
        onsets, sides, ages = _as_heard(alarms, credited)
        unclaimed = ~self._departing.meet(onsets, sides, self.grace)
        onsets = onsets[unclaimed]
        sides = sides[unclaimed]
        ages = ages[unclaimed]

        frames = self.timeline.frame_at(onsets)
        age = onsets - self.timeline.clock[frames]  # of the last frame before the alarm
        is_recent = (age >= -JITTER) & (age <= self.grace + JITTER)
        is_signalled = is_recent & (self._signalling[frames] & sides > 0)
        is_excused = is_signalled | self._meant.meet(onsets, sides, self.grace)
        may_have_crossed = self._possible.meet(onsets, sides, self.grace)
        may_have_crossed &= ~self._disproved.meet(onsets, sides, self.grace)
        kinds = np.select([is_excused, may_have_crossed], [EXCUSED, UNVERIFIABLE], default=FALSE)
        # An alarm that stays on counts again only if it is false.
        listed = (ages == 0) | (kinds == FALSE)
        return Outcomes(leads, *(column[listed] for column in (onsets, sides, frames, kinds, ages)))

    def timely(self, leads: Floats) -> Mask:
        return leads >= self.min_lead - JITTER

    def _leads(self, alarms: Alarms) -> tuple[Floats, Mask]:
        """Each departure's lead, and which alarms were theirs."""
        leads = np.full(len(self.crossed), np.nan)
        credited = np.zeros(len(alarms.starts), bool)
        for side in SIDES.values():
            departures = np.flatnonzero(self._sides == side)
            same = np.flatnonzero(alarms.sides & side)
            crossed = self.crossed[departures]
            returned = self.returned[departures]
            starts = alarms.starts[same]
            ends = alarms.ends[same]
            # The first alarm that sounds within the horizon, did not begin too early, and did not
            # begin before the last departure to this side was over.
            earliest = np.maximum(
                crossed - self.grace, np.append(-np.inf, returned[:-1] + 2 * JITTER)
            )
            first = np.maximum(
                np.searchsorted(ends, crossed - self.horizon - JITTER),
                np.searchsorted(starts, earliest - JITTER),
            )
            began = np.append(starts, np.inf)[first]
            warned = began <= returned + JITTER
            leads[departures[warned]] = (crossed - began)[warned]
            credited[same[first[warned]]] = True
        return leads, credited


def _as_heard(alarms: Alarms, credited: Mask) -> tuple[Floats, Integers, Floats]:
    """The onsets, sides and ages, with beeps joined and long alarms repeated."""
    starts, ends, sides = alarms
    begins = credited.copy()
    begins[:1] = True
    begins[1:] |= (starts[1:] - ends[:-1] >= SAME_ALARM_WITHIN - JITTER) | (sides[1:] != sides[:-1])
    firsts = np.flatnonzero(begins)
    stops = np.append(ends[firsts[1:] - 1], ends[-1:])
    rounds = ((stops - starts[firsts] + JITTER) // COUNTS_AGAIN_AFTER).astype(int) + 1
    again = np.arange(rounds.sum()) - np.repeat(np.cumsum(rounds) - rounds, rounds)
    firsts = np.repeat(firsts, rounds)
    ages = COUNTS_AGAIN_AFTER * again
    return starts[firsts] + ages, sides[firsts], ages


def _columns(excursions: pd.DataFrame) -> tuple[Floats, Floats, Integers]:
    starts, ends = (excursions[name].to_numpy(float) for name in ("start_clock", "end_clock"))
    return starts, ends, excursions["side_bit"].to_numpy(np.int64)


def _unseen(timeline: FrameTimeline) -> list[tuple[Floats, Floats, Integers]]:
    """For each side, when the car could have been over the line without the tracker seeing it.

    It takes time to reach the line from where the lines were lost, and to return to where they
    were found. So a brief loss in mid-lane leaves no such time.
    """
    firsts = np.flatnonzero(timeline.begins_stretch & timeline.has_lines)
    lasts = np.flatnonzero(np.append(timeline.begins_stretch[1:], True) & timeline.has_lines)
    found = []
    for side, bit in SIDES.items():
        travel = timeline.tracks[f"smooth_{side}"].to_numpy().clip(min=0) / UNSEEN_DRIFT
        starts = np.append(-np.inf, (timeline.clock + travel)[lasts])
        ends = np.append((timeline.clock - travel)[firsts], np.inf)
        possible = starts <= ends
        found.append((starts[possible], ends[possible], np.full(possible.sum(), bit)))
    return found
