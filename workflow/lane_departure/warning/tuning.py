"""Choose each predictor's alarm logic and threshold, from validation frames alone."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lane_departure.core.arrays import Floats, Mask
from lane_departure.warning.alarms import LOGICS, AlarmJudge, AlarmLogic

# With a few dozen departures, the count at one share is too noisy to choose by.
_SHARES_AROUND = (-0.1, -0.05, 0.0, 0.05, 0.1)


@dataclass(frozen=True)
class OperatingPoint:
    variant: str
    logic: AlarmLogic
    threshold: float

    def alarm(self, judge: AlarmJudge, variants: Mapping[str, Floats]) -> Mask:
        smoothed = judge.smooth(variants[self.variant], self.logic)
        return judge.alarm(smoothed, self.threshold, self.logic)


def tune(judge: AlarmJudge, variants: Mapping[str, Floats], timely_share: float) -> OperatingPoint:
    """The variant and logic with the fewest false alarms near the share; the simplest in a tie."""
    shares = np.clip(timely_share + np.array(_SHARES_AROUND), 0.01, 1)

    def false_alarms(choice: tuple[str, AlarmLogic]) -> int:
        variant, logic = choice
        smoothed = judge.smooth(variants[variant], logic)
        thresholds = (judge.threshold_for(smoothed, logic, share) for share in shares)
        alarms = (judge.alarm(smoothed, threshold, logic) for threshold in thresholds)
        return sum(int(judge.false_alarms(on).sum()) for on in alarms)

    variant, logic = min(((name, logic) for name in variants for logic in LOGICS), key=false_alarms)
    smoothed = judge.smooth(variants[variant], logic)
    return OperatingPoint(variant, logic, judge.threshold_for(smoothed, logic, timely_share))
