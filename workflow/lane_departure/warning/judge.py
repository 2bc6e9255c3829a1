"""What came of each alarm and each departure. Trained and logged systems are judged alike."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.timeline import JITTER
from lane_departure.warning.alarms import Spans, Stream

SAME_ALARM_WITHIN = 2.0  # s; a driver hears beeps that come closer together as one alarm
COUNTS_AGAIN_AFTER = 5.0  # s; or an alarm that never stopped would be a single false alarm
GRACE_HORIZONS = 2.0  # an alarm is for a crossing that follows its start within so many horizons


class Outcomes(NamedTuple):
    leads: Floats
    """How long before each departure its alarm began: negative after it, NaN without one."""
    onsets: Floats
    """Of all other alarms."""
    kinds: np.ndarray
    """For each of those: `false_alarm`, `excused` or `unverifiable`."""

    @property
    def false_onsets(self) -> Floats:
        return np.asarray(self.onsets[self.kinds == "false_alarm"])


class AlarmJudge:
    """An alarm is judged by its start, so leaving it on until a crossing comes gains nothing."""

    def __init__(self, stream: Stream, excursions: pd.DataFrame, settings: DriveSettings) -> None:
        self.stream, self.min_lead = stream, settings.lead_needed
        self.horizon, self.grace = settings.horizon, GRACE_HORIZONS * settings.horizon
        own = excursions[excursions["drive"].isin(stream.tracks["drive"].unique())]
        clocks = {
            f"{end}_clock": stream.on_clock(own["drive"], own[end]) for end in ("time", "end")
        }
        own = own.assign(**clocks).sort_values("time_clock", ignore_index=True)
        self.departures, self._others = own[own["departure"]], own[~own["departure"]]
        self.crossed, self.returned = self._times(self.departures)
        self._other_times, self._intended = (
            self._times(self._others),
            self._others["intended"].to_numpy(),
        )
        stretches = pd.Series(stream.clock).groupby(stream.begins_stretch.cumsum())
        self.tracked_until = stretches.transform("max").to_numpy()
        self._signalling = stream.tracks["signalling"].to_numpy()

    @staticmethod
    def _times(excursions: pd.DataFrame) -> Spans:
        ends = np.maximum.accumulate(excursions["end_clock"].to_numpy())
        return Spans(excursions["time_clock"].to_numpy(), ends)

    def outcomes(self, spans: Spans) -> Outcomes:
        starts, ends = spans
        # The alarm that sounds within the horizon is the departure's, unless it began too early.
        after_too_early = np.searchsorted(starts, self.crossed - self.grace - JITTER)
        first = np.maximum(
            np.searchsorted(ends, self.crossed - self.horizon - JITTER), after_too_early
        )
        began = np.append(starts, np.inf)[first]
        warned = (began <= self.returned + JITTER) & (
            began > np.append(-np.inf, self.returned[:-1])
        )
        leads, first = np.where(warned, self.crossed - began, np.nan), first[warned]

        begins = starts - np.append(-np.inf, ends[:-1]) >= SAME_ALARM_WITHIN - JITTER
        begins[first] = True
        stops = ends[np.roll(begins, -1)]
        rounds = ((stops - starts[begins] + JITTER) // COUNTS_AGAIN_AFTER).astype(int) + 1
        again = np.arange(rounds.sum()) - np.repeat(np.cumsum(rounds) - rounds, rounds)
        onsets = np.repeat(starts[begins], rounds) + COUNTS_AGAIN_AFTER * again
        is_other = self._concerned(onsets, Spans(self.crossed, self.returned)) < 0
        onsets, again = onsets[is_other], again[is_other]
        kinds = self._kinds(onsets)
        listed = (again == 0) | (kinds == "false_alarm")
        return Outcomes(leads, onsets[listed], kinds[listed])

    def timely(self, leads: Floats) -> Mask:
        return leads >= self.min_lead - JITTER

    def _concerned(self, onsets: Floats, excursions: Spans) -> Integers:
        """The excursion that is under way at each onset, or follows within the grace; else -1."""
        following = np.searchsorted(excursions.ends, onsets - JITTER)
        wait = np.append(excursions.starts, np.inf)[following] - onsets
        return np.where(wait <= self.grace + JITTER, following, -1)

    def _kinds(self, onsets: Floats) -> np.ndarray:
        other = self._concerned(onsets, self._other_times)
        frame, tracked = self.stream.frame_at(onsets)
        excused = np.append(self._intended, False)[other] | (tracked & self._signalling[frame])
        # The log may leave a crossing in doubt, or lose the lines before it could show one.
        seen = tracked & (self.tracked_until[frame] >= onsets + self.grace - JITTER) & (other < 0)
        return np.select([excused, ~seen], ["excused", "unverifiable"], "false_alarm")
