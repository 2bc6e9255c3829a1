"""A model of the least margin within the horizon.

A departure's label is 1 for a few frames in a hundred, but every frame has a least margin to learn
from. The model gives a low quantile of it, and so is warier where the outcome is less certain. It
is a small neural network, written out here because scikit-learn's has no quantile loss.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.warning.rules import margin_ahead

LEAST_MARGIN = "least_margin"
QUANTILE = 0.1
_HIDDEN = (32, 32)
_NETWORKS, _STEPS, _BATCH = 3, 1200, 256
_RATE, _DECAY = 0.004, 0.5
_START_SECONDS = 0.7  # The networks learn what to add to the margin so far ahead.

Layers = list[np.ndarray]
"""Weights, each with its biases as the last row."""


@dataclass(frozen=True)
class LeastMargin:
    centre: "pd.Series[float]"
    spread: "pd.Series[float]"
    networks: list[Layers]

    @classmethod
    def fit(cls, frames: pd.DataFrame, features: list[str], seed: int) -> Self:
        known = frames[features]
        model = cls(known.median(), known.std().where(known.std() > 1e-9, np.inf), [])
        # How far beyond the line a car goes is of no concern, and mostly a lane change.
        targets = frames["least_margin"].clip(lower=-0.3) - margin_ahead(frames, _START_SECONDS)
        inputs, rng = model._inputs(frames), np.random.default_rng(seed)
        model.networks.extend(_train(inputs, np.asarray(targets), rng) for _ in range(_NETWORKS))
        return model

    def __call__(self, frames: pd.DataFrame) -> Floats:
        """In m."""
        inputs = self._inputs(frames).astype(np.float64)
        added = np.mean(
            [_activations(layers, inputs)[-1][:, 0] for layers in self.networks], axis=0
        )
        return np.asarray(margin_ahead(frames, _START_SECONDS) + added)

    def _inputs(self, frames: pd.DataFrame) -> np.ndarray:
        z = (frames[self.centre.index] - self.centre) / self.spread
        return z.fillna(0).clip(-5, 5).to_numpy(np.float32)


def _activations(layers: Layers, inputs: np.ndarray) -> list[np.ndarray]:
    found = [inputs]
    for layer in layers:
        sums = found[-1] @ layer[:-1] + layer[-1]
        found.append(sums if layer is layers[-1] else np.maximum(sums, 0))
    return found


def _train(inputs: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> Layers:
    """Adam with weight decay, on the pinball loss, at a rate that falls to nothing."""
    layers = [
        (rng.normal(size=(wide + 1, narrow)) / np.sqrt(wide) * (0.1 if narrow == 1 else 1)).astype(
            "f"
        )
        for wide, narrow in pairwise([inputs.shape[1], *_HIDDEN, 1])
    ]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step, batch in enumerate(rng.integers(len(inputs), size=(_STEPS, _BATCH)), start=1):
        *below, said = _activations(layers, inputs[batch])
        error = ((said > targets[batch, None]) - QUANTILE).astype("f") / _BATCH
        rate = _RATE * (1 - step / _STEPS)
        for layer, seen, mean, square in reversed(
            [*zip(layers, below, means, squares, strict=True)]
        ):
            gradient = np.vstack([seen.T @ error, error.sum(axis=0)])
            error = (error @ layer[:-1].T) * (seen > 0)
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            size = np.sqrt(square / (1 - 0.999**step)) + 1e-8
            layer -= rate * (mean / (1 - 0.9**step) / size + _DECAY * layer)
    return layers
