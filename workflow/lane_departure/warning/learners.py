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

    Predict = Callable[[pd.DataFrame], Floats]


@dataclass(frozen=True)
class Learner:
    fit: "Callable[[pd.DataFrame, list[str], int], Predict]"
    """From frames, the names of their features and a seed, to a function of frames."""
    unit: Literal["m", "s", ""]
    """Of what it predicts: a margin, a time to the line, or a probability."""


def _least_margin(frames: "pd.DataFrame", features: list[str], seed: int) -> "Predict":
    from lane_departure.warning.least_margin import QuantileBoosting

    return QuantileBoosting.fit(frames, features, seed)


LEARNERS = {"least_margin": Learner(_least_margin, "m")}


def fit_system(
    name: str, tracks: "pd.DataFrame", features: list[str], seed: int
) -> "tuple[Predict, pd.DataFrame]":
    """The model, and for each live frame the `score` of one that never saw its vehicle."""
    import pandas as pd

    fit, live = LEARNERS[name].fit, tracks[tracks["on_duty"]]
    training, scored = live[live["used"]], []
    for fold, in_fold in progress(live.groupby("fold")):
        model = fit(training[training["fold"] != fold], features, seed)
        scored.append(in_fold[["frame"]].assign(score=model(in_fold)))
    return fit(training, features, seed), pd.concat(scored)
