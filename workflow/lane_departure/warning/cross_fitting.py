"""Makes every warning system, and judges each vehicle with one that it had no part in.

The vehicles fall into the folds of the split, with the test part as one more. For each fold, the
other folds choose every constant, alarm logic and threshold, and the system to recommend. The
systems that are stored for use are tuned in the same way on all vehicles.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.core.progress import progress
from lane_departure.core.rows import TEST_FOLD
from lane_departure.warning.alarms import System
from lane_departure.warning.driving import Driving
from lane_departure.warning.names import SELECTED
from lane_departure.warning.rules import RULES
from lane_departure.warning.stream import Alarms, Scores
from lane_departure.warning.trials import Trial, logged_trials
from lane_departure.warning.tuning import Tuned, tune

NO_FOLD = -1
"""As the fold that is held out: all vehicles take part."""


@dataclass(frozen=True)
class Choice:
    recommended: str
    best_model: str
    best_rule: str


@dataclass(frozen=True)
class CrossFit:
    tuned: dict[int, dict[str, Tuned]]
    """By the fold that was held out, and by name."""
    choices: dict[int, Choice]
    trials: dict[str, list[Trial]]
    """`validation` holds the stored systems, on the vehicles that tuned them; `test` the rest."""
    headline: str
    """The recommended system, or `SELECTED` if some folds would have had another."""

    @property
    def systems(self) -> dict[str, System]:
        return {name: tuning.system for name, tuning in self.tuned[NO_FOLD].items()}


def cross_fit(
    driving: Driving, models: list[tuple[System, pd.DataFrame]], target: float
) -> CrossFit:
    """Each of the `models` comes with a `score` by `frame`, from fits without that vehicle."""
    frames = driving.stream.frames["frame"]
    candidates: list[tuple[list[System], Floats | None]] = [
        ([system], scored.set_index("frame")["score"].loc[frames].to_numpy())
        for system, scored in models
    ]
    for name, rule in RULES.items():
        candidates.append(([System(name, rule.unit, None, c) for c in rule.constants], None))
    folds = driving.stream.tracks["fold"].fillna(TEST_FOLD).to_numpy(np.int64)
    scopes = {fold: folds != fold for fold in (NO_FOLD, *np.unique(folds).tolist())}
    tuned: dict[int, dict[str, Tuned]] = {fold: {} for fold in scopes}
    for variants, predicted in progress(candidates):
        for fold, best in tune(driving.judge, variants, predicted, scopes, target).items():
            tuned[fold][best.system.name] = best
    choices = {fold: _choose(driving, tuned[fold], scopes[fold], target) for fold in scopes}

    stored, chosen = tuned[NO_FOLD], choices[NO_FOLD].recommended
    held_out = {fold: in_fold for fold, in_fold in tuned.items() if fold != NO_FOLD}
    by_fold = {name: {fold: in_fold[name] for fold, in_fold in held_out.items()} for name in stored}
    if any(choice.recommended != chosen for choice in choices.values()):
        by_fold[SELECTED] = {
            fold: in_fold[choices[fold].recommended] for fold, in_fold in held_out.items()
        }
    logged = list(logged_trials(driving))
    trials = {
        "validation": [_everywhere(driving, system) for system in stored.values()] + logged,
        "test": [
            _trial(name, driving, stored.get(name, stored[chosen]).system, of_system, folds)
            for name, of_system in by_fold.items()
        ]
        + logged,
    }
    return CrossFit(tuned, choices, trials, SELECTED if SELECTED in by_fold else chosen)


def _choose(driving: Driving, tuned: dict[str, Tuned], scope: Mask, target: float) -> Choice:
    """The best rule stands unless the best model measurably beats it."""
    model, rule = (
        min((name for name in tuned if (name in RULES) == is_rule), key=lambda n: tuned[n].cost)
        for is_rule in (False, True)
    )
    wins = tuned[model].cost < tuned[rule].cost
    if wins:
        one, other = (
            driving.tally(_everywhere(driving, tuned[n]).curve, scope) for n in (model, rule)
        )
        wins = driving.resampler.ratio(one, other, target)[1].high < 1
    return Choice(model if wins else rule, model, rule)


def _everywhere(driving: Driving, tuned: Tuned) -> Trial:
    folds = np.zeros(len(driving.everywhere), dtype=np.int64)
    return _trial(tuned.system.name, driving, tuned.system, {0: tuned}, folds)


def _trial(
    name: str, driving: Driving, system: System, by_fold: Mapping[int, Tuned], folds: Integers
) -> Trial:
    """Each frame takes its score, logic and thresholds from what was tuned for its fold."""
    stream, tuned = driving.stream, list(by_fold.values())
    which = np.searchsorted(list(by_fold), folds[stream.on_duty])
    values, sides = (
        np.choose(which, column) for column in zip(*(t.scores for t in tuned), strict=True)
    )
    scores, release = Scores(values, sides), np.array([t.system.logic.release for t in tuned])

    def alarms(thresholds: Floats) -> Alarms:
        return stream.alarms(scores, thresholds[which], (thresholds * release)[which])

    fold_thresholds = np.array([tuning.system.threshold for tuning in tuned])
    levels = np.unique(np.column_stack([tuning.sweep for tuning in tuned]), axis=0)[::-1]
    sweep = [(float(np.median(level)), driving.judge.outcomes(alarms(level))) for level in levels]
    return Trial(
        name,
        driving,
        alarms(fold_thresholds),
        driving.everywhere,
        system,
        scores,
        fold_thresholds[which],
        sweep,
    )
