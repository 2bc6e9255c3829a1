"""From scores to alarms, and from alarms to timely warnings and false alarms.

Every model and the baseline go through this same code.
"""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.timeline import JITTER, last_time, next_time, trailing_mean

SAME_ALARM_WITHIN = 2.0  # s; a driver hears beeps that come closer together as one alarm
COUNTS_AGAIN_AFTER = 5.0  # s; or an alarm that never stopped would be a single false alarm
GRACE_HORIZONS = 2.0  # an alarm is true if a crossing follows its start within this many horizons

SMOOTHINGS = (0.0, 0.2, 0.4)
RELEASES = (1.0, 0.5, 0.25, 0.1, 0.01)


@dataclass(frozen=True)
class AlarmLogic:
    """Scores are averaged over `smoothing` seconds. The alarm comes on at the threshold, and
    stays on until the average falls below `release` times the threshold."""

    smoothing: float = 0.0
    release: float = 1.0


LOGICS = tuple(AlarmLogic(*values) for values in product(SMOOTHINGS, RELEASES))


class AlarmJudge:
    """Frames and crossings laid end to end on one clock, ready to judge any number of scores.

    `frames` needs drive, vehicle, time and duration, with each drive's frames together and in
    order. `excursions` needs drive, vehicle, time and departure. A departure of one of these
    vehicles counts even when no frame comes before it: then nobody could warn of it.
    """

    def __init__(
        self, frames: pd.DataFrame, excursions: pd.DataFrame, settings: DriveSettings
    ) -> None:
        self.frames = frames.reset_index(drop=True)
        excursions = excursions[excursions["vehicle"].isin(frames["vehicle"].unique())]
        self.departures = excursions[excursions["departure"]].reset_index(drop=True)
        self._settings = settings

        moments = pd.concat([frames[["drive", "time"]], excursions[["drive", "time"]]])
        spans = moments.groupby("drive", sort=False)["time"].agg(["min", "max"])
        pause = SAME_ALARM_WITHIN + GRACE_HORIZONS * settings.horizon + settings.cleaning.max_gap
        spans["end"] = (spans["max"] - spans["min"] + pause).cumsum()

        def on_clock(table: pd.DataFrame) -> Floats:
            last, end = spans.loc[table["drive"], ["max", "end"]].to_numpy().T
            clock: Floats = table["time"].to_numpy() - last + end
            return clock

        self._clock = on_clock(frames)
        self._departure_clock = on_clock(self.departures)
        self._next_excursion = next_time(self._clock, np.sort(on_clock(excursions)))
        self._resumed = np.diff(self._clock, prepend=-np.inf) > settings.cleaning.max_gap + JITTER
        self._timely_from = np.searchsorted(self._clock, self._departure_clock - settings.horizon)
        self._timely_to = np.searchsorted(
            self._clock, self._departure_clock - settings.lead_needed, side="right"
        )

    @property
    def hours(self) -> float:
        """The driving time that the frames stand for."""
        return float(self.frames["duration"].sum()) / 3600

    def smooth(self, scores: Floats, logic: AlarmLogic) -> Floats:
        """The scores as the alarm sees them."""
        since = last_time(self._clock, self._resumed)
        # Rounded, so that the error of a running sum cannot break ties between equal scores.
        return trailing_mean(self._clock, scores, logic.smoothing, since).round(8)

    def alarm(self, smoothed: Floats, threshold: float, logic: AlarmLogic) -> Mask:
        """Whether the alarm is on at each frame."""
        raised = last_time(self._clock, smoothed >= threshold)
        released = last_time(self._clock, self._resumed | (smoothed < threshold * logic.release))
        on: Mask = raised >= released
        return on

    def timely(self, on: Mask) -> Mask:
        """For each departure, whether the alarm was on between `horizon` and `min_lead` before."""
        frames_on = np.append(0, np.cumsum(on))
        timely: Mask = frames_on[self._timely_to] > frames_on[self._timely_from]
        return timely

    def lead_times(self, on: Mask) -> Floats:
        """For each departure, how long before it the alarm began; NaN if it gave no warning.

        An alarm is a warning if it is on at some frame within the horizon before the crossing.
        """
        starts = last_time(self._clock, on & (self._resumed | ~np.roll(on, 1)))
        sounding = np.flatnonzero(on)
        following = np.searchsorted(sounding, self._timely_from)
        first_on = np.append(self._clock[sounding], np.inf)[following]
        began = np.append(starts[sounding], np.nan)[following]
        return np.where(first_on <= self._departure_clock, self._departure_clock - began, np.nan)

    def false_alarms(self, on: Mask) -> Mask:
        """The frames at which a false alarm begins.

        An alarm is judged from its start, so leaving it on until a crossing comes does not make
        it true. A signalled or doubtful crossing is no departure, but it does excuse an alarm.
        """
        sounding = np.flatnonzero(on)
        clock = self._clock[sounding]
        fresh = np.diff(clock, prepend=-np.inf) >= SAME_ALARM_WITHIN - JITTER
        rounds = (clock - last_time(clock, fresh) + JITTER) // COUNTS_AGAIN_AFTER
        begins = sounding[fresh | (np.diff(rounds, prepend=0) > 0)]
        wait = self._next_excursion[begins] - self._clock[begins]
        false = np.zeros(len(on), dtype=bool)
        false[begins] = wait > GRACE_HORIZONS * self._settings.horizon
        return false

    def threshold_for(self, smoothed: Floats, logic: AlarmLogic, timely_share: float) -> float:
        """The highest threshold that reaches the share, or else that comes as near as any can."""
        candidates = np.unique(smoothed)[::-1]

        def share(threshold: float) -> float:
            return float(self.timely(self.alarm(smoothed, threshold, logic)).mean())

        within_reach = min(timely_share, share(candidates[-1]))
        return float(candidates[bisect_left(candidates, within_reach, key=share)])
