"""The frames of many drives on one clock, and when an alarm that watches them is on."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.logs.drives.timeline import JITTER, last_time, trailing_mean

_PAUSE = 200.0  # s between drives on the common clock; longer than anything looks ahead or back


class Scores(NamedTuple):
    """For each frame on duty."""

    values: Floats
    """From 0 to 1 and rising with danger; NaN while the turn signal mutes the side."""
    sides: Integers


class Alarms(NamedTuple):
    """When an alarm was on, and the bits of its sides, in the order of the starts."""

    starts: Floats
    ends: Floats
    sides: Integers

    def take(self, which: Mask | Integers) -> Self:
        return type(self)(self.starts[which], self.ends[which], self.sides[which])

    def to(self, side: int) -> Self:
        return self.take(self.sides & side > 0)


class FrameTimeline:
    """Each drive's frames must be together, and in order."""

    def __init__(
        self, tracks: pd.DataFrame, max_gap: float, others: Iterable[pd.DataFrame]
    ) -> None:
        """The clock also has room for the `time` of each row of the `others`."""
        self.tracks = tracks.reset_index(drop=True)
        self.max_gap = max_gap
        moments = pd.concat([table[["drive", "time"]] for table in (tracks, *others) if len(table)])
        spans = moments.groupby("drive", sort=False)["time"].agg(["min", "max"])
        self._shift = (spans["max"] - spans["min"] + _PAUSE).cumsum() - spans["max"]
        self.clock = self.on_clock(self.tracks["drive"], self.tracks["time"])
        self.on_duty: Mask = self.tracks["on_duty"].to_numpy(bool)
        self.frames = self.tracks[self.on_duty]
        """Those on duty, which are the ones that get a score."""
        self.frame_clock = self.clock[self.on_duty]
        self.judged: Mask = self.tracks["judged"].to_numpy(bool)
        """The driving that rates are over. Without a reference, it is the frames on duty."""
        self.camera_resumes, self.begins_stretch = map(self._changes, ("since", "truth_since"))
        self._resumed = (~np.roll(self.on_duty, 1) | self.camera_resumes)[self.on_duty]
        self._goes_on = ~np.append(self._resumed[1:], True)
        self._drives = pd.factorize(self.tracks["drive"])[0]
        self._openings = (self._shift + spans["min"] - _PAUSE / 2).to_numpy()
        self.has_lines: Mask = self.tracks["truth_since"].notna().to_numpy()
        """Whether the margins that a system is judged by are known."""

    def _changes(self, column: str) -> Mask:
        values = self.tracks[["drive", column]]
        return (values != values.shift()).any(axis=1).to_numpy()

    def on_clock(self, drives: "pd.Series[str]", times: "pd.Series[float]") -> Floats:
        shifts = drives.map(self._shift).to_numpy(float)
        return np.asarray(np.round(times.to_numpy(float) + shifts, 6))

    def smooth(self, values: Floats, seconds: float) -> Floats:
        if not seconds or not len(values):
            return values
        return trailing_mean(
            self.frame_clock, values, seconds, last_time(self.frame_clock, self._resumed)
        )

    def alarms(self, scores: Scores, on_at: float | Floats, off_below: float | Floats) -> Alarms:
        """An alarm is for the side of the frame that raised it. One for the other side ends it."""
        held = scores.values >= off_below
        held_on = np.append(held[1:], False) & self._goes_on
        releases = np.flatnonzero(held & ~held_on)
        raised = np.flatnonzero(scores.values >= on_at)
        lasts = releases[np.searchsorted(releases, raised)]
        sides = scores.sides[raised]
        begins = np.ones(len(raised), dtype=bool)
        begins[1:] = (lasts[1:] != lasts[:-1]) | (sides[1:] != sides[:-1])
        firsts = raised[begins]
        lasts = lasts[begins]
        lasts[:-1] = np.minimum(lasts[:-1], firsts[1:] - 1)
        return Alarms(self.frame_clock[firsts], self.frame_clock[lasts], sides[begins])

    def is_on(self, alarms: Alarms) -> Mask:
        """For each frame."""
        latest = np.searchsorted(alarms.starts, self.clock, side="right") - 1
        on: Mask = self.clock <= np.append(np.maximum.accumulate(alarms.ends), -np.inf)[latest]
        return on

    def frame_at(self, moments: Floats) -> Integers:
        """The place in `tracks` of the latest frame, or else the first, of the moment's drive."""
        latest = (np.searchsorted(self.clock, moments + JITTER, side="right") - 1).clip(min=0)
        is_of_last_drive = self._drives[latest] < np.searchsorted(self._openings, moments) - 1
        return np.asarray(latest + is_of_last_drive)

    def is_tracked(self, moments: Floats) -> Mask:
        at = self.frame_at(moments)
        return np.asarray(self.has_lines[at] & (np.abs(moments - self.clock[at]) <= self.max_gap))

    def margin_at(self, moments: Floats, is_left: Mask) -> Floats:
        """NaN where the lines were not tracked."""
        if not (known := self.has_lines).any():
            return np.full(len(moments), np.nan)
        left, right = (
            np.interp(moments, self.clock[known], self.tracks[f"smooth_{side}"].to_numpy()[known])
            for side in ("left", "right")
        )
        margins = np.where(self.is_tracked(moments), np.where(is_left, left, right), np.nan)
        return margins.round(3) + 0.0
