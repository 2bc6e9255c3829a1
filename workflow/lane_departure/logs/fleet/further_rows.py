"""Presents the further departures of a large fleet as rows that a fit can learn from."""

import numpy as np
import pandas as pd

from lane_departure.core.rows import TEST_FOLD, Rows


def further_rows(frames: pd.DataFrame, names: list[str]) -> Rows | None:
    """Return those further `frames` whose `fold` is for training, or None if there are none.

    They have the features with these `names`. They are in no table, and so have no numbers.
    """
    training = frames[frames["fold"] != TEST_FOLD]
    if training.empty:
        return None
    no_numbers = np.zeros(len(training), dtype=np.int64)
    return Rows(
        names=names,
        values=training[names].to_numpy(np.float64),
        labels=np.ones(len(training), dtype=np.int64),
        groups=no_numbers,
        folds=training["fold"].to_numpy(np.int64),
        numbers=no_numbers,
        lines=no_numbers,
    )
