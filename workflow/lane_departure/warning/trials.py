"""A system on some driving: what it sounded, and what came of that."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.frames import LOGGING
from lane_departure.warning.alarms import System
from lane_departure.warning.driving import Driving
from lane_departure.warning.judge import Outcomes
from lane_departure.warning.stream import Alarms, Scores
from lane_departure.warning.uncertainty import Tally


@dataclass(frozen=True)
class Trial:
    name: str
    driving: Driving
    alarms: Alarms
    scope: Mask
    """The frames at which it is judged: all, or for a logged system those where it was logged."""
    system: System | None = None
    scores: Scores | None = None
    threshold: Floats | float = np.nan
    """One for each frame on duty, if the vehicles have different ones."""
    sweep: list[tuple[float, Outcomes]] = field(default_factory=list)
    """The outcomes at other thresholds, highest first. A logged system has none of these four."""

    @classmethod
    def of(cls, system: System, driving: Driving) -> "Trial":
        scores = system.scores(driving.stream)
        alarms = system.alarms(driving.stream, scores)
        return cls(
            system.name, driving, alarms, driving.everywhere, system, scores, system.threshold
        )

    @cached_property
    def outcomes(self) -> Outcomes:
        judge = self.driving.judge
        return judge.outcomes(self.alarms if self.system else _held(self.alarms, judge.horizon))

    @property
    def curve(self) -> list[Outcomes]:
        return [outcomes for _, outcomes in self.sweep] or [self.outcomes]

    @cached_property
    def departures(self) -> Mask:
        """Which of all departures it is judged on."""
        return self.scope[self.driving.judge.departure_frames]

    @cached_property
    def tally(self) -> Tally:
        """At its own threshold."""
        return self.driving.tally([self.outcomes], self.scope)


def logged_trials(driving: Driving) -> Iterator[Trial]:
    clock, reach = driving.stream.clock, driving.stream.max_gap
    for name, rows in driving.logged.sort_values("start").groupby("model"):
        logging, on = rows[rows["side"] == LOGGING], rows[rows["side"] != LOGGING]
        following = np.searchsorted(logging["end"], clock)
        scope = np.append(logging["start"], np.inf)[following] <= clock + reach
        # A warning that is on for both sides at once is one alarm.
        on = on.groupby(["start", "end"], as_index=False)[["side"]].sum()
        alarms = Alarms(*(on[column].to_numpy() for column in ("start", "end", "side")))
        yield Trial(str(name), driving, alarms, scope)


def _held(alarms: Alarms, seconds: float) -> Alarms:
    """A car may log just the moment that it beeps. That lasts so long, or until the next beep."""
    following = pd.Series(alarms.starts).shift(-1, fill_value=np.inf).to_numpy()
    return alarms._replace(
        ends=np.maximum(alarms.ends, np.minimum(alarms.starts + seconds, following))
    )
