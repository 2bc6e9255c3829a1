"""A model of the least margin within the horizon.

A departure's label is 1 for a few frames in a hundred, but every frame has a least margin to learn
from. The model gives a low quantile of it, and so is warier where the outcome is less certain.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor

from lane_departure.core.arrays import Floats
from lane_departure.modelling.stored_estimators import boosted_margins
from lane_departure.modelling.stored_models import PROBE_ROWS, TOLERANCE
from lane_departure.stored.fitted_numbers import boosting_numbers
from lane_departure.stored.number_files import Numbers
from lane_departure.warning.rules import margins_ahead

QUANTILE = 0.1
_START_SECONDS = 0.7  # The model learns what to add to the margin so far ahead.
_MOST_FRAMES = 200_000


def fit_least_margin(frames: pd.DataFrame, features: list[str], seed: int) -> Numbers:
    """Returns the fitted numbers, once they have shown that they predict as the fit does."""
    frames = frames.sample(min(len(frames), _MOST_FRAMES), random_state=seed)
    features = [name for name in features if frames[name].notna().any()]
    # How far beyond the line a car goes is of no concern, and mostly a lane change.
    targets = frames["least_margin"].clip(lower=-0.3) - _start(frames)
    trees = HistGradientBoostingRegressor(
        loss="quantile",
        quantile=QUANTILE,
        max_iter=150,
        learning_rate=0.08,
        max_leaf_nodes=15,
        min_samples_leaf=100,
        early_stopping=False,  # Its own holdout would ignore the vehicles.
        random_state=seed,
    )
    boosting = boosting_numbers(trees.fit(frames[features], targets))
    probe = frames[features].head(PROBE_ROWS)
    predicted = boosted_margins(boosting, probe.to_numpy(np.float64))[:, 0]
    if not np.allclose(predicted, trees.predict(probe), rtol=0, atol=TOLERANCE):
        raise RuntimeError("This scikit-learn keeps its boosted trees in a form that is not known.")
    return {"features": features, "boosting": boosting}


def rebuilt_least_margin(numbers: Numbers) -> "QuantileBoosting | QuantileNetworks":
    return QuantileBoosting(**numbers) if "boosting" in numbers else QuantileNetworks(**numbers)


@dataclass(frozen=True)
class QuantileBoosting:
    features: list[str]
    boosting: Numbers

    def __call__(self, frames: pd.DataFrame) -> Floats:
        """In m."""
        values = frames[self.features].to_numpy(np.float64)
        return np.asarray(_start(frames) + boosted_margins(self.boosting, values)[:, 0])


@dataclass(frozen=True)
class QuantileNetworks:
    """The same model as results of format 2 store it: the mean of a few small neural networks."""

    features: list[str]
    centre: Floats
    spread: Floats
    networks: list[list[np.ndarray]]
    """The weights of each layer, with its biases as the last row."""

    def __call__(self, frames: pd.DataFrame) -> Floats:
        z = frames[self.features].sub(self.centre).div(self.spread).fillna(0).clip(-5, 5)
        outputs = []
        for *hidden, last in self.networks:
            values = z.to_numpy(np.float32).astype(np.float64)
            for layer in hidden:
                values = np.maximum(values @ layer[:-1] + layer[-1], 0)
            outputs.append(values @ last[:-1, 0] + last[-1, 0])
        return np.asarray(_start(frames) + np.mean(outputs, axis=0))


def _start(frames: pd.DataFrame) -> Floats:
    return np.asarray(np.minimum(*margins_ahead(frames, _START_SECONDS)))
