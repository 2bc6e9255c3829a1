"""Forecast the lateral offset one horizon ahead."""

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
from lane_departure.warning.uncertainty import Resampler, blocks_of


def score_forecasts(
    tracks: pd.DataFrame, frames: pd.DataFrame, split: pd.DataFrame, horizon: float, seed: int
) -> pd.DataFrame:
    """RMSE and MAE in metres, out of fold and on the test vehicles, with intervals over vehicles.

    Every tracked frame of the vehicles in the split counts, signalled or over the line too, if the
    same lane is tracked a horizon later.
    """
    placed = split.merge(frames[["row", "vehicle"]], on="row")
    placed = placed[["vehicle", "part", "fold"]].drop_duplicates("vehicle")
    known = tracks.dropna(subset="offset_ahead").merge(placed, on="vehicle")
    train, test = (known[known["part"] == part] for part in ("train", "test"))
    out_of_fold = [
        _errors(train[train["fold"] != fold], held_out, horizon, seed)
        for fold, held_out in train.groupby("fold")
    ]
    errors = {"validation": pd.concat(out_of_fold), "test": _errors(train, test, horizon, seed)}
    table = pd.concat([_summary(errors[part], known, seed).assign(part=part) for part in errors])
    best = table[table["part"] == "validation"].sort_values("rmse", kind="stable")["model"].iloc[0]
    table["chosen"] = (table["model"] == best).astype(int)
    return table.set_index(["model", "part"]).reset_index()


def _learners(seed: int) -> dict[str, Pipeline]:
    # Early stopping is off because its own holdout would ignore the vehicles.
    boosting = HistGradientBoostingRegressor(
        max_depth=5, min_samples_leaf=100, max_features=0.5, early_stopping=False, random_state=seed
    )
    return {
        "ridge": make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), Ridge(100)),
        "boosting": make_pipeline(boosting),
    }


def _errors(train: pd.DataFrame, new: pd.DataFrame, horizon: float, seed: int) -> pd.DataFrame:
    """Each forecaster's error on the new frames. All forecast the change from the present."""
    present = [name for name in FEATURES if train[name].notna().any()]
    changes: dict[str, Floats] = {
        PERSISTENCE: np.zeros(len(new)),
        "constant_velocity": new["lateral_speed"].to_numpy() * horizon,
    }
    for name, learner in _learners(seed).items():
        learner.fit(train[present], train["offset_ahead"] - train["offset"])
        changes[name] = learner.predict(new[present])
    return pd.DataFrame(changes, index=new.index).sub(new["offset_ahead"] - new["offset"], axis=0)


def _summary(errors: pd.DataFrame, tracks: pd.DataFrame, seed: int) -> pd.DataFrame:
    blocks, vehicles = blocks_of(tracks.loc[errors.index])
    squares, sizes = (values.groupby(blocks).sum() for values in (errors**2, errors.abs()))
    frames = pd.Series(np.bincount(blocks), dtype=float)
    resampler = Resampler(vehicles, seed)
    rows = []
    for model in errors.columns:
        row: dict[str, object] = {"model": model}
        for name, top, bottom, power in (
            ("rmse", squares[model], frames, 0.5),
            ("mae", sizes[model], frames, 1),
            ("ratio", squares[model], squares[PERSISTENCE], 0.5),
        ):
            mean = resampler.quotient(np.asarray(top), np.asarray(bottom))
            row |= Estimate(*(end**power for end in mean)).columns(name)
        rows.append(row | {"frames": len(errors)})
    return pd.DataFrame(rows)
