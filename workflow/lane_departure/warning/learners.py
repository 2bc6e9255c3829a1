"""Lists the warning systems that learn straight from the frames of drives, and fits them.

A learner's fit is kept as plain numbers, from which its model is rebuilt. It is fitted once on all
vehicles, for later use. It is also fitted once without each fold, so that every frame gets a score
from a model that never saw its vehicle. To add a learner, give it an entry in `LEARNERS`.

The functions import their libraries when called, because the Snakefile reads this file at every
start.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from lane_departure.core.progress import progress

if TYPE_CHECKING:
    import pandas as pd

    from lane_departure.core.arrays import Floats
    from lane_departure.stored.number_files import Numbers

    Predict = Callable[[pd.DataFrame], Floats]


@dataclass(frozen=True)
class Learner:
    """One kind of learnt system: how to fit its model, and how to use the fit."""

    fit: "Callable[[pd.DataFrame, list[str], int], Numbers]"
    """Takes frames, the names of their features and a seed, and returns the fitted numbers."""
    rebuild: "Callable[[Numbers], Predict]"
    """Takes those numbers, and returns a function that predicts a value for each frame."""
    unit: Literal["m", "s", ""]
    """That value's unit: "m" for a margin, "s" for a time to the line, "" for a probability."""


def _fit_least_margin(frames: "pd.DataFrame", features: list[str], seed: int) -> "Numbers":
    from lane_departure.warning.least_margin import fit_least_margin

    return fit_least_margin(frames, features, seed)


def _rebuild_least_margin(numbers: "Numbers") -> "Predict":
    from lane_departure.warning.least_margin import rebuilt_least_margin

    return rebuilt_least_margin(numbers)


LEARNERS = {"least_margin": Learner(_fit_least_margin, _rebuild_least_margin, "m")}


def fit_system(
    name: str, tracks: "pd.DataFrame", features: list[str], seed: int
) -> "tuple[Numbers, pd.DataFrame]":
    """Return the numbers of a fit on all vehicles, and a table of scores from fits on fewer.

    The table gives each active `frame` the `score` of a model that never saw its vehicle.

    Args:
        name: The learner's key in `LEARNERS`.
        tracks: A row for each frame, with its vehicle's `fold`. `on_duty` marks the active frames,
            and `used` those that may be learnt from.
        features: The columns that the model may look at.
        seed: Fixes the learner's random choices.
    """
    import pandas as pd

    learner = LEARNERS[name]
    active = tracks[tracks["on_duty"]]
    training = active[active["used"]]
    scored = []
    for fold, held_out in progress(active.groupby("fold")):
        numbers = learner.fit(training[training["fold"] != fold], features, seed)
        predict = learner.rebuild(numbers)
        scored.append(held_out[["frame"]].assign(score=predict(held_out)))
    return learner.fit(training, features, seed), pd.concat(scored)
