"""A model that predicts how close the car will come to a line within the horizon.

A departure's label is 1 for a few frames in a hundred, but every frame has a least margin to learn
from. The model starts from a simple guess: the margin shortly ahead, if the car keeps its lateral
speed. Boosted trees learn what to add to that guess. They aim at a low quantile of the least margin
and not at its mean, so the model is warier where the outcome is less certain.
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

_QUANTILE = 0.1
_GUESS_AHEAD = 0.7  # s
_MOST_FRAMES = 200_000  # A fit learns from a random sample of at most so many.
# How much further beyond the line a car goes is of no concern, and is mostly a lane change.
_DEEPEST_MARGIN = -0.3  # m
_LARGEST_Z_SCORE = 5


def fit_least_margin(frames: pd.DataFrame, features: list[str], seed: int) -> Numbers:
    """Return the fitted numbers, once they have shown that they predict as the fit does.

    Args:
        frames: A row for each frame to learn from. `least_margin` is what to predict, in m.
        features: The columns that the trees may look at. One without any value is left out.
        seed: Fixes the sample of frames, and the trees' random choices.
    """
    frames = frames.sample(min(len(frames), _MOST_FRAMES), random_state=seed)
    features = [name for name in features if frames[name].notna().any()]
    corrections = frames["least_margin"].clip(lower=_DEEPEST_MARGIN) - _simple_guess(frames)
    trees = HistGradientBoostingRegressor(
        loss="quantile",
        quantile=_QUANTILE,
        max_iter=150,
        learning_rate=0.08,
        max_leaf_nodes=15,
        min_samples_leaf=100,
        early_stopping=False,  # Its own holdout would ignore the vehicles.
        random_state=seed,
    )
    trees.fit(frames[features], corrections)
    boosting = boosting_numbers(trees)

    probe = frames[features].head(PROBE_ROWS)
    if not np.allclose(
        _sum_of_trees(boosting, probe), trees.predict(probe), rtol=0, atol=TOLERANCE
    ):
        raise RuntimeError("This scikit-learn keeps its boosted trees in a form that is not known.")
    return {"features": features, "boosting": boosting}


def rebuilt_least_margin(numbers: Numbers) -> "QuantileBoosting | QuantileNetworks":
    """Return the model that the fitted `numbers` describe. Call it with frames to predict."""
    if "boosting" in numbers:
        return QuantileBoosting(**numbers)
    return QuantileNetworks(**numbers)


@dataclass(frozen=True)
class QuantileBoosting:
    """The fitted model, whose correction to the simple guess comes from boosted trees."""

    features: list[str]
    boosting: Numbers

    def __call__(self, frames: pd.DataFrame) -> Floats:
        """Return the predicted least margin in m for each of the `frames`."""
        corrections = _sum_of_trees(self.boosting, frames[self.features])
        return np.asarray(_simple_guess(frames) + corrections)


@dataclass(frozen=True)
class QuantileNetworks:
    """The model as results of format 2 store it, with the mean of a few small neural networks."""

    features: list[str]
    centre: Floats
    """What to subtract from each feature, on the way to its z-score."""
    spread: Floats
    """What to divide it by then."""
    networks: list[list[np.ndarray]]
    """For each network the weights of each layer, with the layer's biases as the last row."""

    def __call__(self, frames: pd.DataFrame) -> Floats:
        """Return the predicted least margin in m for each of the `frames`."""
        z_scores = frames[self.features].sub(self.centre).div(self.spread)
        z_scores = z_scores.fillna(0).clip(-_LARGEST_Z_SCORE, _LARGEST_Z_SCORE)
        corrections = [_network_output(layers, z_scores) for layers in self.networks]
        return np.asarray(_simple_guess(frames) + np.mean(corrections, axis=0))


def _network_output(layers: list[np.ndarray], z_scores: pd.DataFrame) -> Floats:
    """Return one network's output for each frame. Its hidden layers use the ReLU function."""
    *hidden_layers, output_layer = layers
    values = z_scores.to_numpy(np.float32).astype(np.float64)
    for layer in hidden_layers:
        weights = layer[:-1]
        biases = layer[-1]
        values = np.maximum(values @ weights + biases, 0)
    output_weights = output_layer[:-1, 0]
    output_bias = output_layer[-1, 0]
    return np.asarray(values @ output_weights + output_bias)


def _sum_of_trees(boosting: Numbers, features: pd.DataFrame) -> Floats:
    """Return the boosted trees' output for each row of the features."""
    # "Margins" is boosting's word for its raw output here, and has nothing to do with the lane.
    return boosted_margins(boosting, features.to_numpy(np.float64))[:, 0]


def _simple_guess(frames: pd.DataFrame) -> Floats:
    """Return the smaller margin in m shortly after each frame, at the present lateral speed."""
    left, right = margins_ahead(frames, _GUESS_AHEAD)
    return np.asarray(np.minimum(left, right))
