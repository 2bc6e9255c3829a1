"""A system on some driving: what it sounded, and what came of that."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.logs.fleet.frames import LOGGING
from lane_departure.warning.alarms import System
from lane_departure.warning.driving import Driving
from lane_departure.warning.frame_timeline import Alarms, Scores
from lane_departure.warning.judge import Outcomes
from lane_departure.warning.uncertainty import Tally


@dataclass(frozen=True)
class SystemRun:
    name: str
    driving: Driving
    alarms: Alarms
    scope: Mask
    """The frames at which it is judged: all, or for a logged system those where it was logged."""
    system: System | None = None
    scores: Scores | None = None
    settings: Sequence[System] = ()
    """The system as it was tuned for each fold, and in `fold` which of them serves each frame."""
    fold: Integers | int = 0
    sweep: list[tuple[float, Outcomes]] = field(default_factory=list)
    """The outcomes at other thresholds, highest first. Only a trained system has these five."""
    is_logged: bool = False

    @classmethod
    def of(cls, system: System, driving: Driving) -> "SystemRun":
        scores = system.scores(driving.timeline)
        alarms = system.alarms(driving.timeline, scores)
        return cls(system.name, driving, alarms, driving.everywhere, system, scores, [system])

    @property
    def threshold(self) -> Floats:
        return np.asarray(np.array([system.threshold for system in self.settings])[self.fold])

    @cached_property
    def alarms_as_judged(self) -> Alarms:
        return _held(self.alarms, self.driving.judge.horizon) if self.is_logged else self.alarms

    @cached_property
    def outcomes(self) -> Outcomes:
        return self.driving.judge.outcomes(self.alarms_as_judged)

    def rows_of_its_drives(self, table: pd.DataFrame) -> pd.DataFrame:
        """Its rows, by `drive`. A drive that logs only other systems is theirs alone."""
        if not self.is_logged:
            return table
        logged = self.driving.logged
        is_ours = table["drive"].isin(logged["drive"][logged["model"] == self.name])
        return table[is_ours | ~table["drive"].isin(logged["drive"])]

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


def table_of_system_runs(
    trials: Mapping[str, Sequence[SystemRun]], table: Callable[[SystemRun], pd.DataFrame]
) -> pd.DataFrame:
    """One table for the trials of every part."""
    parts = [
        table(trial).assign(model=trial.name, part=part)
        for part in trials
        for trial in trials[part]
    ]
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)


def logged_system_runs(driving: Driving) -> Iterator[SystemRun]:
    clock = driving.timeline.clock
    reach = driving.timeline.max_gap
    for name, rows in driving.logged.sort_values("start").groupby("model"):
        logging = rows[rows["side"] == LOGGING]
        on = rows[rows["side"] != LOGGING]
        following = np.searchsorted(logging["end"], clock)
        scope = np.append(logging["start"], np.inf)[following] <= clock + reach
        # A warning that is on for both sides at once is one alarm.
        on = on.groupby(["start", "end"], as_index=False)[["side"]].sum()
        alarms = Alarms(*(on[column].to_numpy() for column in ("start", "end", "side")))
        yield SystemRun(str(name), driving, alarms, scope, is_logged=True)


def _held(alarms: Alarms, seconds: float) -> Alarms:
    """A car may log just the moment that it beeps. That lasts so long, or until the next beep."""
    following = pd.Series(alarms.starts).shift(-1, fill_value=np.inf).to_numpy()
    return alarms._replace(
        ends=np.maximum(alarms.ends, np.minimum(alarms.starts + seconds, following))
    )
