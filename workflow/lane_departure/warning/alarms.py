"""A warning system: a score, its alarm logic and its threshold, run on the past alone.

The evaluation, the drift test and the replay all sound their alarms through this code.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.preparation import FRAME_INTERVAL
from lane_departure.logs.timeline import JITTER, last_time, trailing_mean
from lane_departure.modelling.pipelines import Fitted
from lane_departure.warning.rules import RULES, margin_ahead

_PAUSE = 100.0  # s between drives on the common clock; longer than anything looks ahead
_METRES, _SECONDS = 0.15, 1.0  # over which a score falls by about a factor of e


@dataclass(frozen=True)
class AlarmLogic:
    """Scores are averaged over `smoothing` seconds. The alarm comes on at the threshold, and
    stays on until the average falls below `release` times the threshold."""

    smoothing: float = 0.0
    release: float = 1.0


LOGICS = [AlarmLogic(*each) for each in product((0.0, 0.2, 0.4), (1.0, 0.5, 0.25, 0.1, 0.01))]


class Spans(NamedTuple):
    """When an alarm was on, in order."""

    starts: Floats
    ends: Floats


class Stream:
    """Live frames, with the drives laid end to end on one clock.

    Each drive's frames must be together, and in order.
    """

    def __init__(self, tracks: pd.DataFrame, max_gap: float) -> None:
        self.tracks, self.max_gap = tracks.reset_index(drop=True), max_gap
        spans = self.tracks.groupby("drive", sort=False)["time"].agg(["min", "max"])
        self._shift = (spans["max"] - spans["min"] + 2 * _PAUSE).cumsum() - spans["max"]
        self._first, self._last = spans["min"], spans["max"]
        self.clock = self.on_clock(self.tracks["drive"], self.tracks["time"])
        on_duty = self.tracks["on_duty"].to_numpy()
        self.frames = self.tracks[on_duty]
        """Those on duty, which are the ones that get a score."""
        self.frame_clock = self.clock[on_duty]
        self.begins_stretch: Mask = (np.diff(self.clock, prepend=-np.inf) > _PAUSE) | (
            self.tracks["since"].diff() != 0
        ).to_numpy()
        self._resumed = (~np.roll(on_duty, 1) | self.begins_stretch)[on_duty]
        # Whatever its score, a system warns if the car will be over the line by the next frame.
        margin = np.minimum(margin_ahead(self.frames, 0), margin_ahead(self.frames, FRAME_INTERVAL))
        self._at_line: Mask = margin <= 0

    def on_clock(self, drives: "pd.Series[str]", times: "pd.Series[float]") -> Floats:
        """A time long before or after the drive's frames stays within its own pause."""
        first, last, shift = (
            drives.map(each).to_numpy(float) for each in (self._first, self._last, self._shift)
        )
        own = np.clip(times.to_numpy(float), first - _PAUSE / 2, last + _PAUSE / 2)
        return np.asarray(np.round(own + shift, 6))

    def smooth(self, values: Floats, seconds: float) -> Floats:
        if not seconds or not len(values):
            return values
        return trailing_mean(
            self.frame_clock, values, seconds, last_time(self.frame_clock, self._resumed)
        )

    def alarm(self, scores: Floats, threshold: float, release: float) -> Mask:
        """Whether the alarm is on at each frame on duty."""
        raised = last_time(self.frame_clock, (scores >= threshold) | self._at_line)
        released = last_time(self.frame_clock, self._resumed | (scores < threshold * release))
        on: Mask = raised >= released
        return on

    def spans(self, on: Mask) -> Spans:
        goes_on = on & np.roll(on, 1) & ~self._resumed  # from the frame before
        return Spans(self.frame_clock[on & ~goes_on], self.frame_clock[on & ~np.roll(goes_on, -1)])

    def frame_at(self, moments: Floats) -> tuple[np.ndarray, Mask]:
        """The position in `tracks` of the latest frame, and whether the lines were then tracked."""
        latest = (np.searchsorted(self.clock, moments + JITTER, side="right") - 1).clip(min=0)
        return latest, np.abs(moments - self.clock[latest]) <= self.max_gap


@dataclass(frozen=True)
class System:
    name: str
    unit: Literal["m", "s", ""]
    """Of the quantity that it watches; "" for a probability."""
    model: Fitted | Callable[[pd.DataFrame], Floats] | None = None
    constant: float = 0.0
    """Of a rule, which has no model."""
    logic: AlarmLogic = AlarmLogic()
    threshold: float = 1.0

    def quantity(self, frames: pd.DataFrame) -> Floats:
        if self.model is None:
            return RULES[self.name].quantity(frames, self.constant)
        if isinstance(self.model, Fitted):
            return self.model.scores(frames[self.model.features].to_numpy(np.float64))
        return self.model(frames)

    def scores(self, stream: Stream, quantity: Floats | None = None) -> Floats:
        """From 0 to 1 and rising with danger, as the alarm sees them.

        `quantity` stands in for the model's own on vehicles that it was trained on.
        """
        values = self.quantity(stream.frames) if quantity is None else quantity
        smoothed = stream.smooth(
            np.exp(-values / _SECONDS) if self.unit == "s" else values, self.logic.smoothing
        )
        # Rounded, so that the error of a running sum cannot break ties between equal scores.
        return np.round(expit(-smoothed / _METRES) if self.unit == "m" else smoothed, 8)

    def alarm(self, stream: Stream, scores: Floats) -> Mask:
        return stream.alarm(scores, self.threshold, self.logic.release)

    def in_own_unit(self, score: float) -> float:
        if self.unit == "m":
            return float(-_METRES * logit(score))
        return float(-_SECONDS * np.log(max(score, 1e-300))) if self.unit else score
