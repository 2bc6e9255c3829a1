"""A trained warning system, which decides at each frame whether to sound an alarm.

It uses only the present and the past, and takes three steps:

1. A rule or a model gives the quantity that the system watches: a margin in m, a time to the line
   in s, or the probability of a departure.
2. That becomes a score from 0 to 1 which rises with danger, and which may be smoothed. A frame has
   no score while the driver signals towards the line in question.
3. An alarm starts when the score reaches the threshold, and ends when it falls below the release
   level.

The evaluation, the drift test and the replay all sound their alarms through this code.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import product
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from lane_departure.core.arrays import Floats
from lane_departure.logs.sides import LEFT, RIGHT
from lane_departure.warning.frame_timeline import Alarms, FrameTimeline, Scores
from lane_departure.warning.rules import RULES

if TYPE_CHECKING:  # Judging can do without scikit-learn, which is slow to import.
    from lane_departure.modelling.pipelines import Fitted

Model: TypeAlias = "Fitted | Callable[[pd.DataFrame], Floats]"
"""A classifier, or a learnt system's function from frames to the quantity that it watches."""

# A score falls by about a factor of e when the margin, or the time to the line, grows by so much.
_MARGIN_SCALE = 0.15  # m
_TIME_SCALE = 1.0  # s
# Scores of exactly 0 and 1 would stand for an infinite time or margin.
_LOWEST_SCORE = 1e-300
_HIGHEST_SCORE = 1 - 1e-9


@dataclass(frozen=True)
class AlarmLogic:
    """The two settings that keep an alarm from flickering on and off."""

    smoothing: float = 0.0
    """Scores are averaged over the last so many seconds."""
    release: float = 1.0
    """An alarm stays on until that average falls below `release` times the threshold."""


_SMOOTHINGS = (0.0, 0.2, 0.4)  # s
_RELEASES = (1.0, 0.5, 0.25, 0.1, 0.01)
LOGICS = [AlarmLogic(smoothing, release) for smoothing, release in product(_SMOOTHINGS, _RELEASES)]
"""The alarm logics that tuning tries, simplest first."""


@dataclass(frozen=True)
class System:
    """A rule or a model, with the alarm logic and the threshold that make it a warning system."""

    name: str
    """The system's name. For a rule, this is its key in `RULES`."""
    unit: Literal["m", "s", ""]
    """The unit of the quantity that it watches, or "" for a probability."""
    model: "Model | None" = None
    """A rule has none, and nor has a system whose model's output is given."""
    constant: float = 0.0
    """A rule's one parameter, such as how many seconds it looks ahead."""
    logic: AlarmLogic = AlarmLogic()
    threshold: float = 1.0
    """The score at which an alarm starts."""

    def scores(self, timeline: FrameTimeline, predicted: Floats | None = None) -> Scores:
        """Return the score and the side of each active frame of the `timeline`.

        If given, `predicted` takes the place of the model's output for those frames. It is for
        vehicles that the model was trained on, whose output must come from a fit without them.
        """
        frames = timeline.active_frames
        if self.name in RULES:
            left, right = RULES[self.name].quantities(frames, self.constant)
            watched = np.minimum(left, right)
            is_left = left < right
        else:
            watched = model_output(self.model, frames) if predicted is None else predicted
            # A model's features point towards the near line, and so does its alarm.
            is_left = frames["side"].to_numpy() > 0

        # Rounded, so that the smoothing's last digits cannot break ties between equal scores.
        scores = np.round(self._smoothed_scores(timeline, watched), 8)
        sides = np.where(is_left, LEFT, RIGHT)
        is_muted = (frames["signalling"].to_numpy() & sides) != 0
        return Scores(np.where(is_muted, np.nan, scores), sides)

    def alarms(self, timeline: FrameTimeline, scores: Scores) -> Alarms:
        """Return the alarms that the `scores` raise at this system's threshold."""
        return timeline.alarms(scores, self.threshold, self.threshold * self.logic.release)

    def in_own_unit(self, score: float | Floats) -> Floats:
        """Return the margin (m), the time (s) or the probability that a `score` stands for."""
        if not self.unit:
            return np.asarray(score)
        if self.unit == "m":
            return np.asarray(-_MARGIN_SCALE * logit(score))
        return np.asarray(-_TIME_SCALE * np.log(np.maximum(score, _LOWEST_SCORE)))

    @property
    def levels(self) -> dict[str, float]:
        """Return where the alarm comes on (`on_at`) and goes off (`off_at`), in its own unit."""
        on_at = min(self.threshold, _HIGHEST_SCORE)
        off_at = on_at * self.logic.release
        return {"on_at": float(self.in_own_unit(on_at)), "off_at": float(self.in_own_unit(off_at))}

    @property
    def tuned_values(self) -> dict[str, float]:
        """Return the constant, threshold and alarm logic, by their columns in the tables."""
        return {
            "constant": self.constant or np.nan,
            "threshold": self.threshold,
            **asdict(self.logic),
            **self.levels,
        }

    def _smoothed_scores(self, timeline: FrameTimeline, watched: Floats) -> Floats:
        """Return the watched quantity of each active frame as a smoothed score from 0 to 1."""
        seconds = self.logic.smoothing
        if self.unit == "m":
            margins = timeline.smooth(watched, seconds)
            return np.asarray(expit(-margins / _MARGIN_SCALE))
        if self.unit == "s":
            # A time to the line can be infinite, so it becomes a score before it is averaged.
            return timeline.smooth(np.exp(-watched / _TIME_SCALE), seconds)
        return timeline.smooth(watched, seconds)


def model_output(model: "Model | None", frames: pd.DataFrame) -> Floats:
    """Return the `model`'s output for each of the `frames`."""
    if frames.empty:
        return np.empty(0)
    assert model
    if callable(model):
        return model(frames)
    return model.scores(frames[model.features].to_numpy(np.float64))
