"""Tunes every warning system, recommends one, and tests each on vehicles that did not tune it.

A threshold looks too good on the vehicles that chose it. So the vehicles fall into the folds of the
split, with the test part as one more. Each fold is held out in turn: the other folds choose every
constant, alarm logic and threshold, and the held-out fold is judged with those choices. The systems
that are stored for use are tuned in the same way, on all vehicles.

The system to recommend is chosen for each fold too. It is the best rule, unless the best model
raises measurably fewer false alarms.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.core.progress import progress
from lane_departure.core.rows import TEST_FOLD
from lane_departure.warning.alarms import System
from lane_departure.warning.differences import ratio_at_equal_timeliness
from lane_departure.warning.driving import Driving
from lane_departure.warning.frame_timeline import Alarms, FrameTimeline, Scores
from lane_departure.warning.rules import RULES
from lane_departure.warning.system_names import SELECTED
from lane_departure.warning.system_runs import SweepPoint, SystemRun
from lane_departure.warning.tuning import Tuned, tune

NO_FOLD = -1
"""Stands for the held-out fold when none is held out, so that all vehicles take part."""

Predicted = Mapping[str, Floats]
"""Each model's output for the active frames of some driving, from fits without their vehicle."""


@dataclass(frozen=True)
class Choice:
    """The names of the best model, the best rule, and the one of these that is recommended."""

    recommended: str
    best_model: str
    best_rule: str


@dataclass(frozen=True)
class Tuning:
    """All that was chosen, once for each held-out fold and once for `NO_FOLD`."""

    tuned: dict[int, dict[str, Tuned]]
    """The tuned systems, by the fold that was held out and then by name."""
    choices: dict[int, Choice]
    """The best systems, by the fold that was held out."""

    @property
    def systems(self) -> dict[str, System]:
        """Return the systems that were tuned on all vehicles, by name. These are stored for use."""
        return {name: tuned.system for name, tuned in self.tuned[NO_FOLD].items()}

    @property
    def headline(self) -> str:
        """Return the recommended system's name, or `SELECTED` if some fold would have another."""
        recommended = {choice.recommended for choice in self.choices.values()}
        return SELECTED if len(recommended) > 1 else recommended.pop()


def tune_systems(
    driving: Driving, models: list[System], predicted: Predicted, target: float
) -> Tuning:
    """Return every model and every rule, tuned for each held-out fold, with the best of them.

    Args:
        driving: The driving of all vehicles, or a sample of it. Its tracks have a column `fold`.
        models: Each model as a system.
        predicted: Their output on that driving.
        target: The share of the departures to warn of in time, from 0 to 1.
    """
    # The scope for a held-out fold is the frames of all other folds.
    folds = _fold_of_each_frame(driving)
    held_out_folds = [NO_FOLD, *np.unique(folds).tolist()]
    scopes = {fold: driving.computed_scope & (folds != fold) for fold in held_out_folds}

    tuning = Tuning(tuned={fold: {} for fold in scopes}, choices={})
    for variants in progress(_variants_of_each_system(models)):
        name = variants[0].name
        best_by_fold = tune(driving, variants, predicted.get(name), scopes, target)
        for fold, best in best_by_fold.items():
            tuning.tuned[fold][name] = best
    for fold, scope in scopes.items():
        tuning.choices[fold] = _choose(driving, tuning.tuned[fold], predicted, scope, target)
    return tuning


def trained_system_runs(
    driving: Driving, tuning: Tuning, predicted: Predicted
) -> Iterator[tuple[str, SystemRun]]:
    """Yield the runs of all trained systems, each after its part: "validation" or "test".

    "validation" has the stored systems, on the vehicles that tuned them. "test" judges each fold
    with what the other folds chose.
    """
    stored = tuning.tuned[NO_FOLD]
    for tuned in stored.values():
        yield "validation", _run_on_all_vehicles(driving, predicted, tuned)
    for name in dict.fromkeys([*stored, tuning.headline]):
        yield "test", held_out_system_run(name, driving, tuning, predicted)


def held_out_system_run(
    name: str, driving: Driving, tuning: Tuning, predicted: Predicted
) -> SystemRun:
    """Return the run of the system called `name`, with each fold served by the others' tuning.

    With the name `SELECTED`, each fold gets whichever system the other folds recommend.
    """
    by_fold = {}
    for fold, tuned_by_name in tuning.tuned.items():
        name_for_fold = tuning.choices[fold].recommended if name == SELECTED else name
        by_fold[fold] = tuned_by_name[name_for_fold]
    stored = by_fold.pop(NO_FOLD).system
    return _run_by_fold(name, driving, predicted, stored, by_fold, _fold_of_each_frame(driving))


def _variants_of_each_system(models: list[System]) -> list[list[System]]:
    """Return a list for each system to tune: a model alone, or a rule with each constant."""
    variants = [[system] for system in models]
    for name, rule in RULES.items():
        variants.append([System(name, rule.unit, constant=constant) for constant in rule.constants])
    return variants


def _fold_of_each_frame(driving: Driving) -> Integers:
    return driving.timeline.tracks["fold"].fillna(TEST_FOLD).to_numpy(np.int64)


def _choose(
    driving: Driving, tuned: Mapping[str, Tuned], predicted: Predicted, scope: Mask, target: float
) -> Choice:
    """Return the best of the systems that were `tuned` within a `scope`, judged within it too."""
    models = [name for name in tuned if name not in RULES]
    rules = [name for name in tuned if name in RULES]
    best_model = min(models, key=lambda name: tuned[name].cost)
    best_rule = min(rules, key=lambda name: tuned[name].cost)

    recommended = best_rule
    if tuned[best_model].cost < tuned[best_rule].cost:
        model_curve = _run_on_all_vehicles(driving, predicted, tuned[best_model]).curve
        model_tally = driving.tally(model_curve, scope)
        rule_curve = _run_on_all_vehicles(driving, predicted, tuned[best_rule]).curve
        rule_tally = driving.tally(rule_curve, scope)
        _, false_alarm_ratio = ratio_at_equal_timeliness(
            driving.resampler, model_tally, rule_tally, target
        )
        # The model's gain is measurable if the ratio's whole 95% interval lies below 1.
        if false_alarm_ratio.high < 1:
            recommended = best_model
    return Choice(recommended, best_model, best_rule)


def _run_on_all_vehicles(driving: Driving, predicted: Predicted, tuned: Tuned) -> SystemRun:
    """Return the run in which one tuned system serves every frame, as if all were in one fold."""
    folds = np.zeros(len(driving.timeline.clock), dtype=np.int64)
    return _run_by_fold(tuned.system.name, driving, predicted, tuned.system, {0: tuned}, folds)


def _run_by_fold(
    name: str,
    driving: Driving,
    predicted: Predicted,
    stored: System,
    by_fold: Mapping[int, Tuned],
    folds: Integers,
) -> SystemRun:
    """Return a run in which each frame takes its score, logic and threshold from its fold's system.

    Args:
        name: What to call the run.
        driving: The driving of all vehicles.
        predicted: The models' output on it.
        stored: The system that the run stands for.
        by_fold: The tuned system that serves each fold, in rising order of the folds.
        folds: For each frame, its fold.
    """
    timeline = driving.timeline
    systems = [tuned.system for tuned in by_fold.values()]
    # With systems for the folds 0, 2 and 3, frames of the folds 3, 0, 2 get the positions 2, 0, 1.
    system_of_frame = np.searchsorted(list(by_fold), folds[timeline.active])
    scores = _scores_by_fold(timeline, predicted, systems, system_of_frame)
    releases = np.array([system.logic.release for system in systems])

    def alarms_at(thresholds: Floats) -> Alarms:
        """Return the alarms, given one threshold for each of the systems."""
        on_at = thresholds[system_of_frame]
        off_below = (thresholds * releases)[system_of_frame]
        return timeline.alarms(scores, on_at, off_below)

    # The folds step through their sweeps together. Each row is one step, with a threshold for each
    # fold. A step is known by the median of these, and one that repeats another is dropped.
    steps = np.column_stack([tuned.sweep for tuned in by_fold.values()])
    sweep = []
    for thresholds in np.unique(steps, axis=0)[::-1]:
        outcomes = driving.judge.outcomes(alarms_at(thresholds))
        sweep.append(SweepPoint(float(np.median(thresholds)), outcomes))

    tuned_thresholds = np.array([system.threshold for system in systems])
    return SystemRun(
        name=name,
        driving=driving,
        alarms=alarms_at(tuned_thresholds),
        system=stored,
        scores=scores,
        fold_systems=systems,
        system_of_frame=system_of_frame,
        sweep=sweep,
    )


def _scores_by_fold(
    timeline: FrameTimeline, predicted: Predicted, systems: list[System], system_of_frame: Integers
) -> Scores:
    """Return for each active frame the score and the side from the system that serves it."""
    # Folds that chose the same constant and smoothing have the same scores.
    keys = [(system.name, system.constant, system.logic.smoothing) for system in systems]
    distinct = {
        key: system.scores(timeline, predicted.get(system.name))
        for key, system in dict(zip(keys, systems, strict=True)).items()
    }
    all_scores = [distinct[key] for key in keys]
    # np.choose([1, 0, 1], [a, b]) is b[0], a[1], b[2].
    values = np.choose(system_of_frame, [scores.values for scores in all_scores])
    sides = np.choose(system_of_frame, [scores.sides for scores in all_scores])
    return Scores(values, sides)
