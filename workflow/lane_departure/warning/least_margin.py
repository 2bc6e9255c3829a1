"""A model of the least margin within the horizon.

A departure's label is 1 for a few frames in a hundred, but every frame has a least margin to learn
from. The model gives a low quantile of it, and so is warier where the outcome is less certain.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor

from lane_departure.core.arrays import Floats
from lane_departure.warning.rules import margins_ahead

QUANTILE = 0.1
_START_SECONDS = 0.7  # The model learns what to add to the margin so far ahead.
_MOST_FRAMES = 200_000


@dataclass(frozen=True)
class QuantileBoosting:
    features: list[str]
    trees: HistGradientBoostingRegressor

    @classmethod
    def fit(cls, frames: pd.DataFrame, features: list[str], seed: int) -> Self:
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
        return cls(features, trees.fit(frames[features], targets))

    def __call__(self, frames: pd.DataFrame) -> Floats:
        """In m."""
        return np.asarray(_start(frames) + self.trees.predict(frames[self.features]))


@dataclass(frozen=True)
class LeastMargin:
    """The same model as results of format 2 store it: the mean of a few small neural networks."""

    centre: "pd.Series[float]"
    spread: "pd.Series[float]"
    networks: list[list[np.ndarray]]
    """The weights of each layer, with its biases as the last row."""

    @property
    def features(self) -> list[str]:
        return list(self.centre.index)

    def __call__(self, frames: pd.DataFrame) -> Floats:
        z = ((frames[self.features] - self.centre) / self.spread).fillna(0).clip(-5, 5)
        outputs = []
        for *hidden, last in self.networks:
            values = z.to_numpy(np.float32).astype(np.float64)
            for layer in hidden:
                values = np.maximum(values @ layer[:-1] + layer[-1], 0)
            outputs.append(values @ last[:-1, 0] + last[-1, 0])
        return np.asarray(_start(frames) + np.mean(outputs, axis=0))


def _start(frames: pd.DataFrame) -> Floats:
    return np.asarray(np.minimum(*margins_ahead(frames, _START_SECONDS)))
