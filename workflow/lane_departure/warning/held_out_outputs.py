"""Gives each active frame the output of models that have never seen its vehicle."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from lane_departure.core.progress import progress
from lane_departure.modelling.stored_models import read_fold_models
from lane_departure.stored.number_files import read_numbers
from lane_departure.warning.alarms import Model, model_output
from lane_departure.warning.learners import LEARNERS


def held_out_outputs(tracks: pd.DataFrame, paths: Mapping[str, Path]) -> pd.DataFrame:
    """Return a column for each model, with a row for each frame. It is NaN unless that is active.

    Args:
        tracks: A row for each frame, with its features and its `fold`.
        paths: By each model's name, the file of its fits for each fold.
    """
    active = tracks.reset_index(drop=True)[tracks["on_duty"].to_numpy()]
    frames_by_fold = {int(str(fold)): frames for fold, frames in active.groupby("fold")}
    outputs = {name: np.full(len(tracks), np.nan) for name in paths}
    for name, path in progress(paths.items()):
        for fold, model in _models_by_fold(name, path).items():
            if fold in frames_by_fold:
                frames = frames_by_fold[fold]
                outputs[name][frames.index] = model_output(model, frames)
    return pd.DataFrame(outputs)


def _models_by_fold(name: str, path: Path) -> Mapping[int, Model]:
    if name not in LEARNERS:
        return read_fold_models(path)
    numbers_by_fold = read_numbers(path.read_bytes())
    return {int(fold): LEARNERS[name].rebuild(each) for fold, each in numbers_by_fold.items()}
