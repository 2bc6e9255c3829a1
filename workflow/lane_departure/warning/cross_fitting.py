"""Makes every warning system, and judges each vehicle with one that it had no part in.

The vehicles fall into the folds of the split, with the test part as one more. For each fold, the
other folds choose every constant, alarm logic and threshold, and the system to recommend. The
systems that are stored for use are tuned in the same way on all vehicles.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.core.progress import progress
from lane_departure.core.rows import TEST_FOLD
from lane_departure.warning.alarms import System
from lane_departure.warning.differences import ratio_at_equal_timeliness
from lane_departure.warning.driving import Driving
from lane_departure.warning.frame_timeline import Alarms, Scores
from lane_departure.warning.rules import RULES
from lane_departure.warning.system_names import SELECTED
from lane_departure.warning.system_runs import SystemRun, logged_system_runs
from lane_departure.warning.tuning import Tuned, tune

NO_FOLD = -1
"""As the fold that is held out: all vehicles take part."""


@dataclass(frozen=True)
class Choice:
    recommended: str
    best_model: str
    best_rule: str


@dataclass(frozen=True)
class Tuning:
    tuned: dict[int, dict[str, Tuned]]
    """By the fold that was held out, and by name."""
    choices: dict[int, Choice]
    predicted: dict[str, Floats]
    """Each model's output for the frames on duty, from fits without that vehicle."""

    @property
    def systems(self) -> dict[str, System]:
        return {name: tuned.system for name, tuned in self.tuned[NO_FOLD].items()}

    @property
    def headline(self) -> str:
        """The recommended system, or `SELECTED` if some folds would have had another."""
        recommended = {choice.recommended for choice in self.choices.values()}
        return SELECTED if len(recommended) > 1 else recommended.pop()


def tune_systems(
    driving: Driving, models: list[tuple[System, pd.DataFrame]], target: float
) -> Tuning:
    """Each of the `models` comes with a `score` by `frame`, from fits without that vehicle."""
    frames = driving.timeline.frames["frame"]
    predicted = {
        system.name: scored.set_index("frame")["score"].loc[frames].to_numpy()
        for system, scored in models
    }
    candidates = [[system] for system, _ in models]
    for name, rule in RULES.items():
        candidates.append([System(name, rule.unit, None, c) for c in rule.constants])
    folds = _folds(driving)
    scopes = {fold: folds != fold for fold in (NO_FOLD, *np.unique(folds).tolist())}
    tuning = Tuning({fold: {} for fold in scopes}, {}, predicted)
    for variants in progress(candidates):
        name = variants[0].name
        for fold, best in tune(
            driving.judge, variants, predicted.get(name), scopes, target
        ).items():
            tuning.tuned[fold][name] = best
    for fold, scope in scopes.items():
        tuning.choices[fold] = _choose(driving, tuning, fold, scope, target)
    return tuning


def all_system_runs(
    driving: Driving, tuning: Tuning, own: Iterable[SystemRun]
) -> dict[str, list[SystemRun]]:
    """`validation` holds the stored systems, on the vehicles that tuned them; `test` the rest."""
    stored = tuning.tuned[NO_FOLD]
    untuned = [*logged_system_runs(driving), *own]
    held_out = (
        held_out_system_run(name, driving, tuning) for name in {**stored, tuning.headline: 0}
    )
    return {
        "validation": [*(_everywhere(driving, tuning, t) for t in stored.values()), *untuned],
        "test": [*held_out, *untuned],
    }


def held_out_system_run(name: str, driving: Driving, tuning: Tuning) -> SystemRun:
    by_fold = {
        fold: tuned[tuning.choices[fold].recommended if name == SELECTED else name]
        for fold, tuned in tuning.tuned.items()
    }
    stored = by_fold.pop(NO_FOLD).system
    return _trial(name, driving, tuning, stored, by_fold, _folds(driving))


def _folds(driving: Driving) -> Integers:
    return driving.timeline.tracks["fold"].fillna(TEST_FOLD).to_numpy(np.int64)


def _choose(driving: Driving, tuning: Tuning, fold: int, scope: Mask, target: float) -> Choice:
    """The best rule stands unless the best model measurably beats it."""
    tuned = tuning.tuned[fold]
    model, rule = (
        min((name for name in tuned if (name in RULES) == is_rule), key=lambda n: tuned[n].cost)
        for is_rule in (False, True)
    )
    wins = tuned[model].cost < tuned[rule].cost
    if wins:
        one, other = (
            driving.tally(_everywhere(driving, tuning, tuned[name]).curve, scope)
            for name in (model, rule)
        )
        wins = ratio_at_equal_timeliness(driving.resampler, one, other, target).ratio.high < 1
    return Choice(model if wins else rule, model, rule)


def _everywhere(driving: Driving, tuning: Tuning, tuned: Tuned) -> SystemRun:
    folds = np.zeros(len(driving.everywhere), dtype=np.int64)
    return _trial(tuned.system.name, driving, tuning, tuned.system, {0: tuned}, folds)


def _trial(
    name: str,
    driving: Driving,
    tuning: Tuning,
    stored: System,
    by_fold: Mapping[int, Tuned],
    folds: Integers,
) -> SystemRun:
    """Each frame takes its score, logic and thresholds from what was tuned for its fold."""
    timeline = driving.timeline
    systems = [tuned.system for tuned in by_fold.values()]
    which = np.searchsorted(list(by_fold), folds[timeline.on_duty])
    of_each = (system.scores(timeline, tuning.predicted.get(system.name)) for system in systems)
    scores = Scores(*(np.choose(which, column) for column in zip(*of_each, strict=True)))
    release = np.array([system.logic.release for system in systems])

    def alarms(thresholds: Floats) -> Alarms:
        return timeline.alarms(scores, thresholds[which], (thresholds * release)[which])

    levels = np.unique(np.column_stack([tuned.sweep for tuned in by_fold.values()]), axis=0)[::-1]
    sweep = [(float(np.median(level)), driving.judge.outcomes(alarms(level))) for level in levels]
    sounded = alarms(np.array([system.threshold for system in systems]))
    return SystemRun(
        name, driving, sounded, driving.everywhere, stored, scores, systems, which, sweep
    )
