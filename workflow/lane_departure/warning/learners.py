"""The warning systems that learn from live frames. To add one, give it an entry in `LEARNERS`.

Fitters import their libraries when called, because the Snakefile reads this file at every start.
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
    fit: "Callable[[pd.DataFrame, list[str], int], Numbers]"
    """From frames, the names of their features and a seed, to the fitted numbers."""
    rebuild: "Callable[[Numbers], Predict]"
    """From those numbers to a function of frames."""
    unit: Literal["m", "s", ""]
    """Of what it predicts: a margin, a time to the line, or a probability."""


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
    """The model, and for each live frame the `score` of one that never saw its vehicle."""
    import pandas as pd

    learner = LEARNERS[name]
    live = tracks[tracks["on_duty"]]
    training = live[live["used"]]
    scored = []
    for fold, in_fold in progress(live.groupby("fold")):
        model = learner.rebuild(learner.fit(training[training["fold"] != fold], features, seed))
        scored.append(in_fold[["frame"]].assign(score=model(in_fold)))
    return learner.fit(training, features, seed), pd.concat(scored)
