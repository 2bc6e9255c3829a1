"""Chooses a system's constant, alarm logic and threshold, from the vehicles in a scope alone.

The aim is to warn of a target share of the departures in time, with as few false alarms as can be.

1. Each constant with each alarm logic is a *candidate*. It is tried at a few thresholds.
2. The candidate that falls least short of the target wins. Among those that reach the target, that
   is the one with the fewest false alarms near it.
3. The best of many candidates is often just the luckiest. So the *plain* candidate is kept unless
   the winner is clearly better: the first constant, without smoothing or a release level.
4. The one that is kept gets the highest threshold that reaches the target, from a finer search.

All scopes are tuned in one pass, because they can share the costly part: judging the alarms.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.special import expit, logit

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.warning.alarms import LOGICS, System
from lane_departure.warning.curves import (
    SHARE_TOLERANCE,
    false_alarms_at,
    peak_scores,
    shares_around,
    thresholds_reached,
)
from lane_departure.warning.differences import ratio_at_equal_timeliness
from lane_departure.warning.driving import Driving
from lane_departure.warning.frame_timeline import Scores
from lane_departure.warning.judge import FALSE, Outcomes
from lane_departure.warning.uncertainty import Tally

Key = TypeVar("Key", bound=Hashable)

# The coarse search tries the thresholds that the target share of the peaks reach, give or take so
# much. It leans upwards: an alarm that begins too early is not timely, so it takes a lower
# threshold than the peaks say.
_COARSE_OFFSETS = np.array([-0.12, -0.04, 0.04, 0.12, 0.2, 0.3])
# Coarse thresholds are rounded down to a grid, so that scopes try the same ones and share the work.
_GRID_STEP = 0.1  # in log-odds
# A share out of reach costs what the most timely threshold does, and half as much again.
_OUT_OF_REACH_PENALTY = 1.5
_FINE_SHARES = np.linspace(0, 1, 81)
_TENTHS = _FINE_SHARES[::8]  # the shares 0, 0.1, 0.2 and so on
_FINE_SEARCH_BELOW = 0.25  # The fine search starts at a share this far below the target.
_UNREACHABLE_THRESHOLD = 1.001  # No score is above 1.
# A gain is clear at about three standard errors, where one test would take two. Of up to 90
# candidates, some would pass that by luck.
_CLEAR_IN_ERRORS = 3.0
_CLEAR_IN_HALF_WIDTHS = 1.5


class Cost(NamedTuple):
    """A candidate's cost, lower being better. It compares as a tuple, so shortfall comes first."""

    shortfall: float
    """How far its best timely share lies below the target, or 0 if it reaches the target."""
    false_alarms: float
    """Its false alarms, averaged over the shares around the target."""


@dataclass(frozen=True)
class Tuned:
    """A system with the constant, the alarm logic and the threshold that one scope chose."""

    system: System
    cost: Cost
    sweep: Floats
    """The thresholds for its curve, highest first: from no alarm at all to one at every peak."""


class _Judged(NamedTuple):
    """The outcomes of a candidate's alarms at one threshold, on all the driving."""

    outcomes: Outcomes
    is_timely: Mask
    """For each departure, whether it was warned of in time."""
    false_alarm_frames: Integers


class _CurvePoint(NamedTuple):
    """A candidate's result at one threshold, within one scope."""

    timely_share: float
    false_alarms: float


class _Candidate:
    """A system with one constant and one alarm logic, whose threshold is still open."""

    def __init__(self, driving: Driving, system: System, scores: Scores, peaks: Floats) -> None:
        self.driving = driving
        self.judge = driving.judge
        self.system = system
        self.scores = scores
        self.peaks = peaks
        self._judged_by_threshold: dict[float, _Judged] = {}

    def cost(self, scope: Mask, target: float) -> Cost:
        """Return the cost within the scope, from a curve through a few coarse thresholds."""
        points = [_CurvePoint(timely_share=0, false_alarms=0)]  # as if it never warned
        for threshold in self._coarse_thresholds(scope, target):
            points.append(self._point_at(threshold, scope))
        timely = np.array([point.timely_share for point in points], dtype=float)
        false_alarms = np.array([point.false_alarms for point in points], dtype=float)

        best_share = timely.max()
        shares = shares_around(target)
        reachable_shares = np.minimum(shares, best_share)
        # `false_alarms_at` takes a row for each curve, and here is just one.
        counts = false_alarms_at(timely[None], false_alarms[None], reachable_shares[None])[0]
        counts *= np.where(shares > best_share, _OUT_OF_REACH_PENALTY, 1)
        shortfall = max(0.0, target - float(best_share))
        return Cost(shortfall, float(counts.mean()))

    def coarse_tally(self, scope: Mask, target: float) -> Tally:
        """Return the counts in each block of the scope, from no alarm to the coarse thresholds."""
        thresholds = [_UNREACHABLE_THRESHOLD, *self._coarse_thresholds(scope, target)]
        curve = [self._judged_at(threshold).outcomes for threshold in thresholds]
        return self.driving.tally(curve, scope)

    def tuned(self, scope: Mask, target: float) -> Tuned:
        """Return the system with its threshold for the scope, and the thresholds for its curve."""
        in_scope = scope[self.judge.departure_frames]
        thresholds = thresholds_reached(self.peaks[in_scope], _FINE_SHARES)
        is_worth_trying = target - _FINE_SEARCH_BELOW <= _FINE_SHARES
        threshold = self._best_threshold(thresholds[is_worth_trying], scope, target)

        # The curve also needs a few of the thresholds that matter when less lead is demanded.
        peaks_until_crossing = peak_scores(self.judge, self.scores, lead=0)
        late_thresholds = thresholds_reached(peaks_until_crossing[in_scope], _TENTHS)
        sweep = np.sort([_UNREACHABLE_THRESHOLD, *thresholds, *late_thresholds])[::-1]
        return Tuned(replace(self.system, threshold=threshold), self.cost(scope, target), sweep)

    def _coarse_thresholds(self, scope: Mask, target: float) -> Floats:
        """Return a few thresholds whose timely shares lie around the target, highest first."""
        in_scope = scope[self.judge.departure_frames]
        thresholds = thresholds_reached(self.peaks[in_scope], target + _COARSE_OFFSETS)
        log_odds_on_grid = _GRID_STEP * np.floor(logit(thresholds) / _GRID_STEP)
        return np.unique(expit(log_odds_on_grid))[::-1]

    def _best_threshold(self, thresholds: Floats, scope: Mask, target: float) -> float:
        """Return the first of the falling thresholds to reach the target, or else the nearest."""
        timely_shares = {}
        for threshold in thresholds:
            timely_shares[threshold] = self._point_at(threshold, scope).timely_share
            if timely_shares[threshold] >= target - SHARE_TOLERANCE:
                break
        # In a tie `max` takes the first, which is the highest threshold.
        return float(max(timely_shares, key=lambda threshold: timely_shares[threshold]))

    def _point_at(self, threshold: float, scope: Mask) -> _CurvePoint:
        """Return the timely share and the false alarms at a threshold, within the scope."""
        judged = self._judged_at(threshold)
        in_scope = scope[self.judge.departure_frames]
        timely_share = judged.is_timely[in_scope].sum() / max(in_scope.sum(), 1)
        frames = judged.false_alarm_frames
        return _CurvePoint(timely_share, self.driving.weights[frames][scope[frames]].sum())

    def _judged_at(self, threshold: float) -> _Judged:
        """Return what comes of the alarms at a threshold. Each threshold is judged only once."""
        if threshold not in self._judged_by_threshold:
            system = replace(self.system, threshold=threshold)
            outcomes = self.judge.outcomes(system.alarms(self.judge.timeline, self.scores))
            self._judged_by_threshold[threshold] = _Judged(
                outcomes=outcomes,
                is_timely=self.judge.timely(outcomes.leads),
                false_alarm_frames=outcomes.frames[outcomes.kinds == FALSE],
            )
        return self._judged_by_threshold[threshold]


def tune(
    driving: Driving,
    variants: list[System],
    predicted: Floats | None,
    scopes: Mapping[Key, Mask],
    target: float,
) -> dict[Key, Tuned]:
    """Return a system for each scope: the plain candidate, unless another is clearly better.

    Args:
        driving: The driving of all scopes.
        variants: A rule once for each of its constants, the plain one first, or one model.
        predicted: A model's output for each active frame, from fits without that frame's vehicle.
            It is None for a rule.
        scopes: The frames that may take part in each choice. The result has the same keys.
        target: The share of the departures to warn of in time, from 0 to 1.
    """
    candidates = _candidates(driving, variants, predicted)
    plain = next(candidates)
    best_candidates = dict.fromkeys(scopes, plain)
    lowest_costs = {key: plain.cost(scope, target) for key, scope in scopes.items()}
    for candidate in candidates:
        for key, scope in scopes.items():
            cost = candidate.cost(scope, target)
            if cost < lowest_costs[key]:
                best_candidates[key] = candidate
                lowest_costs[key] = cost

    tuned = {}
    for key, scope in scopes.items():
        best = best_candidates[key]
        is_better = best is not plain and _is_clearly_better(best, plain, driving, scope, target)
        tuned[key] = (best if is_better else plain).tuned(scope, target)
    return tuned


def _is_clearly_better(
    best: _Candidate, plain: _Candidate, driving: Driving, scope: Mask, target: float
) -> bool:
    """Return whether `best` comes nearer to the target, or has fewer false alarms, beyond luck."""
    best_tally = best.coarse_tally(scope, target)
    plain_tally = plain.coarse_tally(scope, target)
    departures = max(plain_tally.departures.sum(), 1)
    error_of_share = np.sqrt(target * (1 - target) / departures) + 1 / departures
    gain_in_reach = plain.cost(scope, target).shortfall - best.cost(scope, target).shortfall
    if gain_in_reach > _CLEAR_IN_ERRORS * error_of_share:
        return True
    _, ratio = ratio_at_equal_timeliness(driving.resampler, best_tally, plain_tally, target)
    # The interval is even on a logarithmic scale, so it is widened by a power. NaN is not clear.
    return bool(ratio.value * (ratio.high / ratio.value) ** _CLEAR_IN_HALF_WIDTHS < 1)


def _candidates(
    driving: Driving, variants: list[System], predicted: Floats | None
) -> Iterator[_Candidate]:
    """Yield each variant with each alarm logic."""
    judge = driving.judge
    for variant in variants:
        scored_smoothing = None
        for logic in LOGICS:
            system = replace(variant, logic=logic)
            # The release does not affect the scores, so logics with one smoothing share them.
            if logic.smoothing != scored_smoothing:
                scored_smoothing = logic.smoothing
                scores = system.scores(judge.timeline, predicted)
                peaks = peak_scores(judge, scores, judge.min_lead)
            yield _Candidate(driving, system, scores, peaks)
