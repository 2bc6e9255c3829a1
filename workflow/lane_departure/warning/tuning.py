"""Chooses a system's constant, alarm logic and threshold, from the vehicles in a scope alone."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from scipy.special import expit, logit

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.warning.alarms import LOGICS, System
from lane_departure.warning.curves import (
    NEVER,
    peak_scores,
    read_at,
    shares_around,
    thresholds_reached,
)
from lane_departure.warning.frame_timeline import Scores
from lane_departure.warning.judge import FALSE, AlarmJudge

Key = TypeVar("Key", bound=Hashable)
# An alarm that begins too early is not timely, so it takes a lower threshold than the peaks say.
_COARSE = np.array([-0.12, -0.04, 0.04, 0.12, 0.2, 0.3])
_FINE = np.linspace(0, 1, 81)
_LATTICE = 0.1  # in log-odds. Coarse thresholds lie on it, so that scopes can share the work.


@dataclass(frozen=True)
class Tuned:
    system: System
    cost: tuple[float, float]
    """How far it falls short of the target share, and its false alarms near that share."""
    sweep: Floats
    """Thresholds from none timely to all, highest first."""


class _Candidate:
    """One constant and alarm logic, run on all driving once for each threshold."""

    def __init__(self, judge: AlarmJudge, system: System, scores: Scores, peaks: Floats) -> None:
        self.judge = judge
        self.system = system
        self.scores = scores
        self.peaks = peaks
        self._runs: dict[float, tuple[Mask, Integers]] = {}

    def result(self, threshold: float, scope: Mask) -> tuple[float, int]:
        """The timely share and the false alarms."""
        judge = self.judge
        if threshold not in self._runs:
            alarms = replace(self.system, threshold=threshold).alarms(judge.timeline, self.scores)
            found = judge.outcomes(alarms)
            self._runs[threshold] = judge.timely(found.leads), found.frames[found.kinds == FALSE]
        timely, false = self._runs[threshold]
        counted = scope[judge.departure_frames]
        return timely[counted].sum() / max(counted.sum(), 1), scope[false].sum()

    def cost(self, scope: Mask, target: float) -> tuple[float, float]:
        levels = thresholds_reached(
            self.peaks[scope[self.judge.departure_frames]], target + _COARSE
        )
        levels = expit(_LATTICE * np.floor(logit(levels) / _LATTICE))
        results = [(0, 0), *(self.result(level, scope) for level in np.unique(levels)[::-1])]
        (timely, false), shares = np.array(results, dtype=float).T, shares_around(target)
        counts = read_at(timely[None], false[None], np.minimum(shares, timely.max())[None])[0]
        # A share out of reach costs what the most timely threshold does, and half as much again.
        counts *= np.where(shares > timely.max(), 1.5, 1)
        return max(0.0, target - float(timely.max())), float(counts.mean())

    def tuned(self, scope: Mask, target: float) -> Tuned:
        """At the highest threshold that reaches the share, or else comes as near as any can."""
        counted = scope[self.judge.departure_frames]
        levels = thresholds_reached(self.peaks[counted], _FINE)
        shares = {}
        for level in levels[target - 0.25 <= _FINE]:
            shares[level] = self.result(level, scope)[0]
            if shares[level] >= target - 1e-9:
                break
        system = replace(self.system, threshold=float(max(shares, key=shares.__getitem__)))
        # Also those thresholds that matter when less lead is demanded.
        late = thresholds_reached(peak_scores(self.judge, self.scores, 0)[counted], _FINE[::8])
        sweep = np.sort([NEVER, *levels, *late])[::-1]
        return Tuned(system, self.cost(scope, target), sweep)


def tune(
    judge: AlarmJudge,
    variants: list[System],
    predicted: Floats | None,
    scopes: Mapping[Key, Mask],
    target: float,
) -> dict[Key, Tuned]:
    """For each scope the best variant and logic, or the simplest in a tie."""
    best: dict[Key, tuple[tuple[float, float], _Candidate]] = {}
    for candidate in _candidates(judge, variants, predicted):
        for key, scope in scopes.items():
            cost = candidate.cost(scope, target)
            if key not in best or cost < best[key][0]:
                best[key] = cost, candidate
    return {key: candidate.tuned(scopes[key], target) for key, (_, candidate) in best.items()}


def _candidates(
    judge: AlarmJudge, variants: list[System], predicted: Floats | None
) -> Iterator[_Candidate]:
    for variant in variants:
        smoothing = None
        for system in (replace(variant, logic=logic) for logic in LOGICS):
            if smoothing != (smoothing := system.logic.smoothing):
                scores = system.scores(judge.timeline, predicted)
                peaks = peak_scores(judge, scores, judge.min_lead)
            yield _Candidate(judge, system, scores, peaks)
