"""Each system on one set of vehicles: what it sounded, and what came of that."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers
from lane_departure.logs.settings import DriveSettings
from lane_departure.warning.alarms import Spans, Stream, System
from lane_departure.warning.curves import Curve, telling_thresholds
from lane_departure.warning.judge import AlarmJudge, Outcomes
from lane_departure.warning.tuning import FINE
from lane_departure.warning.uncertainty import Resampler, Tally, blocks_of


class Driving:
    """The live frames and crossings of some vehicles, in blocks that can be resampled."""

    def __init__(
        self, tracks: pd.DataFrame, excursions: pd.DataFrame, settings: DriveSettings, seed: int
    ) -> None:
        self.stream = Stream(tracks, settings.cleaning.max_gap)
        self.judge = AlarmJudge(self.stream, excursions, settings)
        self._excursions, self._settings, self._seed = excursions, settings, seed
        self._blocks, self._vehicles = blocks_of(self.stream.tracks)
        own = self.stream.tracks
        seconds = own["duration"] * own["on_duty"]
        self.hours = np.bincount(self._blocks, seconds) / 3600
        self.kilometres = np.bincount(self._blocks, seconds * own["speed"]) / 1000

    @cached_property
    def resampler(self) -> Resampler:
        return Resampler(self._vehicles, self.count(self.judge.crossed), self._seed)

    def blocks_at(self, moments: Floats) -> Integers:
        return np.asarray(self._blocks[self.stream.frame_at(moments)[0]])

    def count(self, moments: Floats) -> Floats:
        """For each block, how many of these fall into it."""
        return np.bincount(self.blocks_at(moments), minlength=len(self.hours)).astype(np.float64)

    def tally(self, outcomes: list[Outcomes]) -> Tally:
        timely = [self.count(self.judge.crossed[self.judge.timely(o.leads)]) for o in outcomes]
        return Tally(np.array(timely).T, np.array([self.count(o.false_onsets) for o in outcomes]).T)

    def within(self, known: pd.DataFrame) -> "Driving | None":
        """Of each `drive` there, the time from `known_from` to `known_until`."""
        ends = known.groupby("drive")[["known_from", "known_until"]].first()

        def inside(table: pd.DataFrame) -> pd.DataFrame:
            first, last = (table["drive"].map(ends[end]) for end in ends)
            return table[table["time"].between(first - self.stream.max_gap, last)]

        tracks = inside(self.stream.tracks)
        if len(tracks) == len(self.stream.tracks):
            return self
        if not tracks["on_duty"].any():
            return None
        return Driving(tracks, inside(self._excursions), self._settings, self._seed)


@dataclass(frozen=True)
class Trial:
    name: str
    driving: Driving
    spans: Spans
    system: System | None = None
    scores: Floats | None = None
    """A logged system has neither."""

    @classmethod
    def of(cls, system: System, driving: Driving, scores: Floats | None = None) -> "Trial":
        stream = driving.stream
        scores = system.scores(stream) if scores is None else scores
        return cls(system.name, driving, stream.spans(system.alarm(stream, scores)), system, scores)

    @cached_property
    def outcomes(self) -> Outcomes:
        return self.driving.judge.outcomes(self.spans)

    @cached_property
    def curve(self) -> Curve:
        if self.system is None or self.scores is None:
            return Curve(np.array([np.nan]), [self.outcomes])
        judge = self.driving.judge
        # Also those that matter when less lead is demanded.
        wanted = ((judge.min_lead, FINE), (0.0, FINE[::8]))
        levels = np.concatenate([telling_thresholds(judge, self.scores, *each) for each in wanted])
        return Curve.of(judge, self.scores, self.system.logic.release, np.unique(levels)[::-1])

    @cached_property
    def tally(self) -> Tally:
        return self.driving.tally(self.curve.outcomes)

    def on(self, driving: Driving) -> "Trial":
        """The same on a part of its driving."""
        if driving is self.driving or self.system is None or self.scores is None:
            return self
        own = self.driving.stream.frames["frame"].isin(driving.stream.frames["frame"])
        return Trial.of(self.system, driving, self.scores[own])


def logged_trials(logged: pd.DataFrame, driving: Driving) -> Iterator[Trial]:
    """Each on the driving during which its signal was logged, and on that alone."""
    logged = logged[logged["drive"].isin(driving.stream.tracks["drive"].unique())]
    for name, rows in logged.groupby("model"):
        if (own := driving.within(rows)) is None:
            continue
        rows = rows[rows["drive"].isin(own.stream.tracks["drive"])].dropna(subset="start")
        starts, ends = (own.stream.on_clock(rows["drive"], rows[end]) for end in ("start", "end"))
        order = np.argsort(starts, kind="stable")
        starts, ends = starts[order], ends[order]
        # A car may log just the moment that it beeps. That is taken to last for the horizon.
        held = np.minimum(starts + own.judge.horizon, np.append(starts[1:], np.inf))
        yield Trial(str(name), own, Spans(starts, np.maximum(ends, held)))
