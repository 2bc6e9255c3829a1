"""What came of each alarm and each departure. Every system is judged alike, the car's own too.

An *excursion* is any time that the lane tracker shows the car over a line. A *departure* is an
excursion that the driver did not intend, and that the log shows beyond doubt. The *horizon* is how
far ahead a system is meant to look: 1 s by default. The *grace* is two horizons.

Two questions are asked, one after the other.

**Was each departure warned of?** It is matched with the first alarm for its side that starts within
the grace before the crossing, and is still on in the last horizon before it. An alarm that comes
while the car is over the line will do too, but is late. The *lead* is the time from the alarm's
start to the crossing, and the warning is *timely* if the lead is at least `min_lead`.

**Was each alarm called for?** Alarms are counted as a driver hears them. Beeps less than 2 s apart
are one alarm, and a long alarm counts again every 5 s. Each moment at which an alarm counts is an
*onset*. For an onset on the left:

- A departure to the left is under way, or begins within the grace: the onset is not listed. That
  holds even if the alarm stopped too soon to be matched, and the departure counts as missed.
- Else the driver has just signalled left, or crosses that line on purpose within the grace: the
  onset is *excused*.
- Else the car may have crossed that line within the grace, unseen: the onset is *unverifiable*.
- Else the log shows that no crossing followed: the onset is a *false* alarm.

All times are seconds on one clock, on which `FrameTimeline` lays the drives end to end. They are
compared with a tolerance of `JITTER`, a few milliseconds, because timestamps are never exact. A
side is a bit: `LEFT` is 1, `RIGHT` is 2, and `BOTH` is 3. So `sides & LEFT` finds left and both.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.sides import SIDES
from lane_departure.warning.frame_timeline import Alarms, FrameTimeline
from lane_departure.warning.periods import Periods, PeriodSearch

# Seconds. A driver hears beeps that come closer together than this as one alarm.
SAME_ALARM_WITHIN = 2.0
# Seconds. A long alarm counts again after this time, or one that never stops would count only once.
COUNTS_AGAIN_AFTER = 5.0
# An alarm is about a crossing that follows its start within this many horizons.
GRACE_HORIZONS = 2.0
# Metres per second. The car is taken to move sideways no faster than this while the lines are lost.
UNSEEN_DRIFT = 1.0

# The kinds of alarm that belong to no departure. Each number is a position in KIND_NAMES.
FALSE = 0
EXCUSED = 1
UNVERIFIABLE = 2
KIND_NAMES = ("false_alarm", "excused", "unverifiable")

_NO_ALARM = -1


class Outcomes(NamedTuple):
    """What came of one system's alarms.

    `leads` has an element for each departure. The other arrays have an element for each onset that
    is listed: the excused, the unverifiable and the false ones.
    """

    leads: Floats
    """Seconds from the alarm's start to the crossing: negative if later, NaN if unmatched."""
    onsets: Floats
    """The moment at which the alarm counts: its start, or a repeat."""
    sides: Integers
    frames: Integers
    """The position in the timeline of the last frame before that moment."""
    kinds: Integers
    """`FALSE`, `EXCUSED` or `UNVERIFIABLE`."""
    ages: Floats
    """Seconds for which the alarm had been on: 0 at its start, and 5, 10, ... at its repeats."""


class _Onsets(NamedTuple):
    """The moments at which alarms count, with their sides and ages as in `Outcomes`."""

    moments: Floats
    sides: Integers
    ages: Floats

    def take(self, which: Mask) -> "_Onsets":
        return _Onsets(self.moments[which], self.sides[which], self.ages[which])


class AlarmJudge:
    """The judge of some drives. It is built once, and then judges any system's alarms on them.

    An alarm that starts before the grace is never matched, however long it stays on. So a system
    gains nothing by leaving its alarm on until a crossing comes.

    Args:
        timeline: The frames of the drives.
        excursions: A row for each excursion, in order of time. `start_clock`, `end_clock` and
            `side_bit` say when and where it was. `departure`, `intended` and `reason` say what
            it was; docs/crossings.md lists the reasons.
        settings: They give the horizon, and the lead that is needed.
    """

    def __init__(
        self, timeline: FrameTimeline, excursions: pd.DataFrame, settings: DriveSettings
    ) -> None:
        self.timeline = timeline
        self.min_lead = settings.lead_needed  # the setting `min_lead`, or its default
        self.horizon = settings.horizon
        self.grace = GRACE_HORIZONS * settings.horizon
        """Seconds after an alarm's start within which a crossing is still the one it meant."""

        self.departures = excursions[excursions["departure"]]
        departures = Periods.of_excursions(self.departures)
        self.crossed = departures.starts
        """For each departure, when the car crossed the line."""
        self.returned = departures.ends
        """For each departure, the last moment at which the car was over the line."""
        self.departure_frames = timeline.frame_at(self.crossed)
        self._departure_sides = departures.sides
        self._departing = PeriodSearch(departures)

        others = excursions[~excursions["departure"]]
        # After a lane change, the car is over its new lane's line at first. That is intended too.
        is_intended = others["intended"] | (others["reason"] == "new_lane")
        self._intended = PeriodSearch(Periods.of_excursions(others[is_intended]))

        # The user has checked these, on video for example, and found the car in its lane.
        is_disproved = others["reason"] == "tracker_error"
        self._disproved = PeriodSearch(Periods.of_excursions(others[is_disproved]))

        # A touch goes over the line by less than the tracker's noise, so it counts as no crossing.
        # All that is left may have been a departure.
        is_touch = others["reason"] == "touch"
        doubtful = Periods.of_excursions(others[~is_intended & ~is_disproved & ~is_touch])
        unseen = _periods_possibly_over_unseen(timeline)
        self._possibly_over = PeriodSearch(Periods.joined([doubtful, unseen]))

        # For each frame, the sides signalled within the last `signal_memory` seconds.
        self._signalled_sides = timeline.tracks["signalling"].to_numpy()

    def outcomes(self, alarms: Alarms) -> Outcomes:
        """Return each departure's lead, and the kind of each onset that is listed."""
        alarm_of_departure = self._match_departures(alarms)
        is_warned = alarm_of_departure != _NO_ALARM
        matched_alarms = alarm_of_departure[is_warned]
        leads = np.full(len(self.crossed), np.nan)
        leads[is_warned] = self.crossed[is_warned] - alarms.starts[matched_alarms]

        heard = _join_beeps(alarms, matched_alarms)
        onsets = _repeat_long_alarms(heard)
        is_about_departure = self._departing.any_within(onsets.moments, onsets.sides, self.grace)
        onsets = onsets.take(~is_about_departure)

        frames = self.timeline.frame_at(onsets.moments)
        kinds = self._kinds(onsets, frames)
        # Repeats exist so that a long false alarm is not cheap. Those of other kinds are dropped.
        is_listed = (onsets.ages == 0) | (kinds == FALSE)
        return Outcomes(
            leads=leads,
            onsets=onsets.moments[is_listed],
            sides=onsets.sides[is_listed],
            frames=frames[is_listed],
            kinds=kinds[is_listed],
            ages=onsets.ages[is_listed],
        )

    def timely(self, leads: Floats) -> Mask:
        """Return whether each of the `leads`, in seconds, is long enough. NaN is not."""
        return leads >= self.min_lead - JITTER

    def _match_departures(self, alarms: Alarms) -> Integers:
        """Return, for each departure, the position of its alarm in `alarms`, or `_NO_ALARM`."""
        alarm_of_departure = np.full(len(self.crossed), _NO_ALARM)
        for side in SIDES.values():
            departures = np.flatnonzero(self._departure_sides == side)
            crossed = self.crossed[departures]
            returned = self.returned[departures]
            candidates = np.flatnonzero(alarms.sides & side)
            starts = alarms.starts[candidates]
            ends = alarms.ends[candidates]

            # A departure's alarm is the first that meets three conditions.
            # 1. It is still on one horizon before the crossing, or comes later. An alarm that has
            # stopped by then has told the driver that the danger is over.
            first_still_on = np.searchsorted(ends, crossed - self.horizon - JITTER)

            # 2. It starts within the grace, and only after the previous departure has ended.
            earliest_in_grace = crossed - self.grace - JITTER
            previous_ends = np.append(-np.inf, returned[:-1])
            earliest_start = np.maximum(earliest_in_grace, previous_ends + JITTER)
            first_not_early = np.searchsorted(starts, earliest_start)

            # The alarms are in order, so each of these two holds from some alarm onwards. Take a
            # crossing at 10 s, and the alarms 6-6.5, 8.2-8.4 and 8.8-9.6. Condition 1 holds from
            # the third, and condition 2 from the second. So the third is the first to meet both.
            first = np.maximum(first_still_on, first_not_early)

            # 3. It starts before the car is back. If no alarm is left, the start is infinite.
            its_start = np.append(starts, np.inf)[first]
            is_warned = its_start <= returned + JITTER
            alarm_of_departure[departures[is_warned]] = candidates[first[is_warned]]
        return alarm_of_departure

    def _kinds(self, onsets: _Onsets, frames: Integers) -> Integers:
        """Return the kind of each onset. `frames` has the last frame before each."""

        def follows(periods: PeriodSearch) -> Mask:
            return periods.any_within(onsets.moments, onsets.sides, self.grace)

        # A logged alarm can fall in a gap between frames. An old frame's turn signal is no excuse.
        since_frame = onsets.moments - self.timeline.clock[frames]
        is_frame_recent = (since_frame >= -JITTER) & (since_frame <= self.grace + JITTER)
        is_side_signalled = (self._signalled_sides[frames] & onsets.sides) > 0
        is_excused = (is_frame_recent & is_side_signalled) | follows(self._intended)

        # Where the user has seen the car in its lane, no doubt is left, even about a gap nearby.
        may_have_crossed = follows(self._possibly_over) & ~follows(self._disproved)
        # The first condition that holds decides.
        return np.select([is_excused, may_have_crossed], [EXCUSED, UNVERIFIABLE], default=FALSE)


def _join_beeps(alarms: Alarms, matched_alarms: Integers) -> Alarms:
    """Return the alarms as a driver hears them, with beeps in quick succession joined into one.

    Beeps to one side at 0-1, 2-3 and 7-8 s become the alarms 0-3 and 7-8. The `matched_alarms` are
    the positions of the departures' own alarms. Those are never joined to an earlier beep, or they
    would prolong a false alarm and could be counted as its repeat.
    """
    if len(alarms.starts) == 0:
        return alarms
    pauses = alarms.starts[1:] - alarms.ends[:-1]
    follows_long_pause = pauses >= SAME_ALARM_WITHIN - JITTER
    changes_side = alarms.sides[1:] != alarms.sides[:-1]
    begins_alarm = np.append(True, follows_long_pause | changes_side)
    begins_alarm[matched_alarms] = True

    first_beeps = np.flatnonzero(begins_alarm)
    # An alarm's last beep is the one before the next alarm's first.
    last_beeps = np.append(first_beeps[1:], len(begins_alarm)) - 1
    return Alarms(alarms.starts[first_beeps], alarms.ends[last_beeps], alarms.sides[first_beeps])


def _repeat_long_alarms(alarms: Alarms) -> _Onsets:
    """Return an onset at each alarm's start, and another for every 5 s that it stays on."""
    durations = alarms.ends - alarms.starts
    counts = ((durations + JITTER) // COUNTS_AGAIN_AFTER).astype(int) + 1
    # Take three alarms that last 1 s, 12 s and 6 s:
    #   counts           1  3        2
    #   first_onsets     0  1        4
    #   alarm_of_onset   0  1  1  1  2  2
    #   repeats          0  0  1  2  0  1
    first_onsets = np.cumsum(counts) - counts
    alarm_of_onset = np.repeat(np.arange(len(counts)), counts)
    repeats = np.arange(counts.sum()) - first_onsets[alarm_of_onset]
    ages = COUNTS_AGAIN_AFTER * repeats
    return _Onsets(alarms.starts[alarm_of_onset] + ages, alarms.sides[alarm_of_onset], ages)


def _periods_possibly_over_unseen(timeline: FrameTimeline) -> Periods:
    """Return the periods in which the car could have been over a line while the lines were lost.

    It takes time to reach the line from where the lines were lost, and to come back to where they
    were found. Say that they were lost from 10 s to 13 s, with the car 0.5 m from the left line
    before and after. It could have been over that line from 10.5 s to 12.5 s. Had they been found
    again at 10.8 s, it could not have been over at all.
    """
    # A segment is a run of frames in which the lines were tracked without a break.
    ends_segment = np.append(timeline.begins_segment[1:], True)
    first_frames = np.flatnonzero(timeline.begins_segment & timeline.has_lines)
    last_frames = np.flatnonzero(ends_segment & timeline.has_lines)

    by_side = []
    for name, side in SIDES.items():
        # The columns `smooth_left` and `smooth_right` hold the margins, with their noise removed.
        metres_to_line = timeline.tracks[f"smooth_{name}"].to_numpy().clip(min=0)
        seconds_to_line = metres_to_line / UNSEEN_DRIFT
        earliest_over = timeline.clock[last_frames] + seconds_to_line[last_frames]
        latest_over = timeline.clock[first_frames] - seconds_to_line[first_frames]
        # Nothing is known of the time before the first segment, or after the last.
        starts = np.append(-np.inf, earliest_over)
        ends = np.append(latest_over, np.inf)
        is_possible = starts <= ends
        sides = np.full(is_possible.sum(), side)
        by_side.append(Periods(starts[is_possible], ends[is_possible], sides))
    return Periods.joined(by_side)
