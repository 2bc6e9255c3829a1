"""A warning system: a score, its alarm logic and its threshold, run on the past alone.

The evaluation, the drift test and the replay all sound their alarms through this code.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from lane_departure.core.arrays import Floats
from lane_departure.logs.sides import LEFT, RIGHT
from lane_departure.modelling.pipelines import Fitted
from lane_departure.warning.frame_timeline import Alarms, FrameTimeline, Scores
from lane_departure.warning.rules import RULES

_METRES, _SECONDS = 0.15, 1.0  # over which a score falls by about a factor of e


@dataclass(frozen=True)
class AlarmLogic:
    """Scores are averaged over `smoothing` seconds. The alarm comes on at the threshold, and
    stays on until the average falls below `release` times the threshold."""

    smoothing: float = 0.0
    release: float = 1.0


LOGICS = [AlarmLogic(*pair) for pair in product((0.0, 0.2, 0.4), (1.0, 0.5, 0.25, 0.1, 0.01))]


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

    def scores(self, timeline: FrameTimeline, predicted: Floats | None = None) -> Scores:
        """`predicted` stands in for the model's own output on vehicles that it was trained on."""
        frames = timeline.frames
        if self.model is None:
            left, right = RULES[self.name].quantities(frames, self.constant)
            values = np.minimum(left, right)
            is_left = left < right
        else:  # A model's features point towards the near line, and so does its alarm.
            values = self._predict(frames) if predicted is None else predicted
            is_left = frames["side"].to_numpy() > 0
        smoothed = timeline.smooth(
            np.exp(-values / _SECONDS) if self.unit == "s" else values, self.logic.smoothing
        )
        # Rounded, so that the error of a running sum cannot break ties between equal scores.
        scores = np.round(expit(-smoothed / _METRES) if self.unit == "m" else smoothed, 8)
        sides = np.where(is_left, LEFT, RIGHT)
        return Scores(np.where(frames["signalling"].to_numpy() & sides, np.nan, scores), sides)

    def alarms(self, timeline: FrameTimeline, scores: Scores) -> Alarms:
        return timeline.alarms(scores, self.threshold, self.threshold * self.logic.release)

    def in_own_unit(self, score: float | Floats) -> Floats:
        if self.unit == "m":
            return np.asarray(-_METRES * logit(score))
        return np.asarray(-_SECONDS * np.log(np.maximum(score, 1e-300)) if self.unit else score)

    @property
    def levels(self) -> dict[str, float]:
        """Where the alarm comes on and goes off, in the system's own unit."""
        on_at = min(self.threshold, 1 - 1e-9)
        scores = {"on_at": on_at, "off_at": on_at * self.logic.release}
        return {name: float(self.in_own_unit(score)) for name, score in scores.items()}

    def _predict(self, frames: pd.DataFrame) -> Floats:
        if frames.empty:
            return np.empty(0)
        if isinstance(self.model, Fitted):
            return self.model.scores(frames[self.model.features].to_numpy(np.float64))
        assert self.model
        return self.model(frames)
