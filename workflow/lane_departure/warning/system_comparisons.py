"""One system against another: by their false alarms, and by their timely shares."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from lane_departure.core.estimates import Estimate
from lane_departure.core.resampling import FEWEST_GROUPS
from lane_departure.warning.cross_fitting import Choice
from lane_departure.warning.differences import (
    rate_ratio,
    ratio_at_equal_timeliness,
    timely_difference,
)
from lane_departure.warning.rules import TLC
from lane_departure.warning.system_runs import SystemRun
from lane_departure.warning.uncertainty import Tally

# Two systems are alike if the whole interval lies within these. A wider one means "not known".
ALIKE_RATIOS = (0.8, 1.25)
ALIKE_DIFFERENCES = (-0.1, 0.1)


def comparisons(
    trials: list[SystemRun], headline: str, choice: Choice, target: float
) -> Iterator[dict[str, object]]:
    """Each against `tlc`, best model against best rule, and the untuned against all that matter."""
    named = {trial.name: trial for trial in trials}
    untuned = [trial.name for trial in trials if trial.system is None]
    pairs = [*((name, TLC) for name in named if name != TLC), (choice.best_model, choice.best_rule)]
    pairs += combinations([headline, *untuned], 2)
    for one, other in dict.fromkeys(pairs):
        yield {"model": one, "against": other} | compare(named[one], named[other], target)


def compare(one: SystemRun, other: SystemRun, target: float) -> dict[str, object]:
    """On the driving that both share; or, if too few vehicles have both, each on its own."""
    driving = one.driving
    shared = one.scope & other.scope
    resampler = driving.resampler
    both = (one, other)
    is_tunable = any(trial.system for trial in both)
    vehicles = driving.timeline.tracks["vehicle"][shared & driving.timeline.judged].nunique()
    paired = is_tunable or vehicles >= FEWEST_GROUPS or bool((one.scope == other.scope).all())
    tallies = [driving.tally([trial.outcomes], shared if paired else trial.scope) for trial in both]
    curves = [driving.tally(trial.curve, shared) for trial in both] if is_tunable else tallies

    def ratio(first: Tally, second: Tally) -> tuple[float, Estimate]:
        if is_tunable:
            return ratio_at_equal_timeliness(resampler, first, second, target)
        return np.nan, rate_ratio(resampler, first, second, paired)

    share, false = ratio(*curves)
    _, at_worst = ratio(*(replace(t, false_alarms=t.false_alarms + t.unverifiable) for t in curves))
    timely = timely_difference(resampler, tallies[0], tallies[1], paired)
    return {
        "paired": int(paired),
        "share": share,
        **dict(zip(("ratio", "low", "high"), false, strict=True)),
        "verdict": _verdict(false, 1, ALIKE_RATIOS, "fewer", "more"),
        "verdict_with_unverifiable": _verdict(at_worst, 1, ALIKE_RATIOS, "fewer", "more"),
        **timely.columns("timely_difference"),
        "timely_verdict": _verdict(timely, 0, ALIKE_DIFFERENCES, "lower", "higher"),
    }


def _verdict(found: Estimate, even: float, alike: tuple[float, float], less: str, more: str) -> str:
    if found.high < even or found.low > even:
        return less if found.high < even else more
    return "alike" if alike[0] <= found.low and found.high <= alike[1] else "unknown"
