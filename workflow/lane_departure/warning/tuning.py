"""Chooses each system's constant, alarm logic and threshold, from validation vehicles alone."""

from dataclasses import replace

import numpy as np

from lane_departure.core.arrays import Floats
from lane_departure.warning.alarms import LOGICS, System
from lane_departure.warning.curves import Curve, read_at, shares_around, telling_thresholds
from lane_departure.warning.judge import AlarmJudge

# An alarm that begins too early is not timely, so it takes a lower threshold than the peaks say.
_COARSE = np.array([-0.12, -0.04, 0.04, 0.12, 0.2, 0.3])
FINE = np.linspace(0, 1, 81)


def cost(judge: AlarmJudge, curve: Curve, target: float) -> tuple[float, float]:
    """How far it falls short of the target share, and its false alarms near that share."""
    timely = judge.timely(curve.leads).mean(axis=1)
    shares = shares_around(target)
    counts = read_at(timely[None], curve.false_alarms[None], np.minimum(shares, timely.max())[None])
    # A share out of reach costs what the most timely threshold does, and half as much again.
    counts = counts[0] * np.where(shares > timely.max(), 1.5, 1)
    return max(0.0, target - float(timely.max())), float(counts.mean())


def tune(
    judge: AlarmJudge, variants: list[tuple[System, Floats]], target: float
) -> tuple[System, Floats]:
    """The best variant, or the simplest in a tie, and its scores. Each comes with its quantity."""

    def curve(system: System, scores: Floats, shares: Floats) -> Curve:
        thresholds = telling_thresholds(judge, scores, judge.min_lead, shares)
        return Curve.of(judge, scores, system.logic.release, thresholds)

    def trial(system: System, quantity: Floats) -> tuple[float, float]:
        return cost(
            judge, curve(system, system.scores(judge.stream, quantity), target + _COARSE), target
        )

    options = [(replace(each, logic=logic), own) for each, own in variants for logic in LOGICS]
    system, quantity = min(options, key=lambda option: trial(*option))
    scores = system.scores(judge.stream, quantity)
    fine = curve(system, scores, FINE)
    timely = judge.timely(fine.leads).mean(axis=1)
    # The highest threshold that reaches the share, or else that comes as near as any can.
    threshold = fine.thresholds[(timely >= min(target, timely.max()) - 1e-9).argmax()]
    return replace(system, threshold=float(threshold)), scores
