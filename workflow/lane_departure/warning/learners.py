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
    name: str, frames: "pd.DataFrame", features: list[str], seed: int
) -> "tuple[Numbers, Numbers]":
    """Return the numbers of a fit on all vehicles, and under each fold those of a fit without it.

    Args:
        name: The learner's key in `LEARNERS`.
        frames: A row for each frame to learn from, with its vehicle's `fold`.
        features: The columns that the model may look at.
        seed: Fixes the learner's random choices.
    """
    learner = LEARNERS[name]
    by_fold = {}
    for fold in progress(sorted(frames["fold"].unique())):
        by_fold[str(fold)] = learner.fit(frames[frames["fold"] != fold], features, seed)
    return learner.fit(frames, features, seed), by_fold
