"""Measures how well the car's offset from the lane's centre can be forecast one horizon ahead.

Four forecasters each predict how much the offset will change. `persistence` says that it will not,
`constant_velocity` carries on at the present lateral speed, and `ridge` and `boosting` learn from
the features. Each is scored on vehicles that it was not fitted on. The one with the lowest RMSE on
the validation folds is chosen, so the test vehicles have no part in the choice.
"""

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from lane_departure.core.arrays import Floats
from lane_departure.core.estimates import Estimate
from lane_departure.logs.drives.features import FEATURES
from lane_departure.warning.system_names import PERSISTENCE
from lane_departure.warning.uncertainty import Resampler, blocks_of, minute_of


def score_forecasts(
    tracks: pd.DataFrame, frames: pd.DataFrame, split: pd.DataFrame, horizon: float, seed: int
) -> pd.DataFrame:
    """Return each forecaster's RMSE and MAE in m, out of fold and on the test vehicles.

    `ratio` is its RMSE over that of persistence. All three have 95% intervals over vehicles.

    Args:
        tracks: The sample of all frames, signalled or over the line too. One counts if its vehicle
            is in the split and it has an `offset_ahead`: the same lane is tracked a horizon later.
        frames: The frames that the classifiers learn from. They give each `row` its `vehicle`.
        split: The `part` and the `fold` of each of those rows.
        horizon: How far ahead the forecast looks, in s.
        seed: Fixes the boosted trees' random choices, and the resamples behind the intervals.
    """
    split_rows = split.merge(frames[["row", "vehicle"]], on="row")
    vehicle_split = split_rows[["vehicle", "part", "fold"]].drop_duplicates("vehicle")
    usable = tracks.dropna(subset="offset_ahead").merge(vehicle_split, on="vehicle")
    train = usable[usable["part"] == "train"]
    test = usable[usable["part"] == "test"]

    fold_errors = []
    for fold, held_out in train.groupby("fold"):
        other_folds = train[train["fold"] != fold]
        fold_errors.append(_errors(other_folds, held_out, horizon, seed))
    validation_errors = pd.concat(fold_errors)
    test_errors = _errors(train, test, horizon, seed)

    validation_scores = _summary(validation_errors, usable, seed).assign(part="validation")
    test_scores = _summary(test_errors, usable, seed).assign(part="test")
    best = validation_scores.sort_values("rmse", kind="stable")["model"].iloc[0]
    table = pd.concat([validation_scores, test_scores])
    table["chosen"] = (table["model"] == best).astype(int)
    return table.set_index(["model", "part"]).reset_index()  # This moves both to the front.


def _learners(seed: int) -> dict[str, Pipeline]:
    """Return the forecasters that learn, not yet fitted, by name."""
    # Early stopping is off because its own holdout would ignore the vehicles.
    boosting = HistGradientBoostingRegressor(
        max_depth=5, min_samples_leaf=100, max_features=0.5, early_stopping=False, random_state=seed
    )
    ridge = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), Ridge(alpha=100))
    return {"ridge": ridge, "boosting": make_pipeline(boosting)}


def _errors(train: pd.DataFrame, new: pd.DataFrame, horizon: float, seed: int) -> pd.DataFrame:
    """Return the errors in m, with a row for each `new` frame and a column for each forecaster."""
    features = [name for name in FEATURES if train[name].notna().any()]
    forecast_changes: dict[str, Floats] = {
        PERSISTENCE: np.zeros(len(new)),
        "constant_velocity": new["lateral_speed"].to_numpy() * horizon,
    }
    for name, learner in _learners(seed).items():
        learner.fit(train[features], _true_change(train))
        forecast_changes[name] = learner.predict(new[features])
    return pd.DataFrame(forecast_changes, index=new.index).sub(_true_change(new), axis=0)


def _true_change(frames: pd.DataFrame) -> "pd.Series[float]":
    """Return by how many metres the offset changed in the horizon after each frame."""
    return frames["offset_ahead"] - frames["offset"]


def _summary(errors: pd.DataFrame, tracks: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Return a row of scores for each forecaster, from its errors on some rows of `tracks`."""
    frames = tracks.loc[errors.index, ["vehicle", "drive", "time"]]
    blocks, vehicle_of_block = blocks_of(frames.assign(minute=minute_of(frames["time"].to_numpy())))
    resampler = Resampler(vehicle_of_block, seed)
    # Each of these three has a row for each block of driving.
    squared_sums = (errors**2).groupby(blocks).sum()
    absolute_sums = errors.abs().groupby(blocks).sum()
    frame_counts = np.bincount(blocks).astype(float)

    rows = []
    for model in errors.columns:
        squared = squared_sums[model].to_numpy()
        mean_squared = resampler.quotient(squared, frame_counts)
        mean_absolute = resampler.quotient(absolute_sums[model].to_numpy(), frame_counts)
        squared_ratio = resampler.quotient(squared, squared_sums[PERSISTENCE].to_numpy())
        rows.append(
            {
                "model": model,
                **_square_root(mean_squared).columns("rmse"),
                **mean_absolute.columns("mae"),
                **_square_root(squared_ratio).columns("ratio"),
                "frames": len(errors),
            }
        )
    return pd.DataFrame(rows)


def _square_root(estimate: Estimate) -> Estimate:
    return Estimate(estimate.value**0.5, estimate.low**0.5, estimate.high**0.5)
