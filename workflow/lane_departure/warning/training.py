"""Makes every warning system from the training vehicles, and tries it on both parts."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.progress import progress
from lane_departure.core.rows import TEST_FOLD
from lane_departure.logs.settings import DriveSettings
from lane_departure.modelling.pipelines import Fitted
from lane_departure.modelling.splits import with_folds
from lane_departure.warning.alarms import System
from lane_departure.warning.least_margin import LEAST_MARGIN, LeastMargin
from lane_departure.warning.rules import RULES
from lane_departure.warning.trials import Driving, Trial, logged_trials
from lane_departure.warning.tuning import tune


def fit_least_margin(
    tracks: pd.DataFrame, features: list[str], seed: int
) -> tuple[LeastMargin, pd.DataFrame]:
    """The model, and for each live frame the `score` of one that never saw its vehicle."""
    live = tracks[tracks["on_duty"]]
    training = live[live["used"] & (live["fold"] != TEST_FOLD)]
    models = {
        fold: LeastMargin.fit(training[training["fold"] != fold], features, seed)
        for fold in progress(sorted({TEST_FOLD, *live["fold"]}))
    }
    scored = [own[["frame"]].assign(score=models[fold](own)) for fold, own in live.groupby("fold")]
    return models[TEST_FOLD], pd.concat(scored)


def try_systems(
    tables: Mapping[str, pd.DataFrame],
    models: Mapping[str, tuple[Fitted | LeastMargin, pd.DataFrame]],
    settings: DriveSettings,
    seed: int,
) -> dict[str, list[Trial]]:
    """By part. `models` come with their scores by frame.

    Everything is tuned on the validation vehicles, and then applied unchanged to the test vehicles.
    """
    tracks = with_folds(tables)
    validation, test = (
        Driving(tracks[own], tables["excursions"], settings, seed)
        for own in (tracks["fold"] != TEST_FOLD, tracks["fold"] == TEST_FOLD)
    )

    def quantity(system: System, driving: Driving) -> Floats:
        if system.model is None:
            return system.quantity(driving.stream.frames)
        by_frame = models[system.name][1].set_index("frame")["score"]
        return np.asarray(by_frame.loc[driving.stream.frames["frame"]])

    candidates = [
        [System(name, "m" if name == LEAST_MARGIN else "", own)]
        for name, (own, _) in models.items()
    ]
    candidates += [
        [System(n, rule.unit, None, c) for c in rule.constants] for n, rule in RULES.items()
    ]
    trials: dict[str, list[Trial]] = {"validation": [], "test": []}
    for variants in progress(candidates):
        options = [(each, quantity(each, validation)) for each in variants]
        system, scores = tune(validation.judge, options, settings.timely_share)
        trials["validation"].append(Trial.of(system, validation, scores))
        trials["test"].append(
            Trial.of(system, test, system.scores(test.stream, quantity(system, test)))
        )
    for part, driving in (("validation", validation), ("test", test)):
        trials[part] += logged_trials(tables["logged_alarms"], driving)
    return trials
