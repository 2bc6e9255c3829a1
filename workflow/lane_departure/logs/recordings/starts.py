"""Puts the files of one drive on one clock, by the start times that they state."""

import numpy as np
import pandas as pd

_SINCE_1970 = 1e8  # s; a larger time is a date, and no time since a start


def on_one_clock(samples: pd.DataFrame) -> pd.DataFrame:
    """A drive keeps the clock of its first file with lines. A file with neither a start nor dates
    is taken to count from the same zero."""
    if "start" not in samples:
        return samples
    start, samples = samples["start"].to_numpy(), samples.drop(columns="start")
    if np.isnan(start).all() or (start == start[0]).all():
        return samples
    time = samples["time"].to_numpy().copy()
    start = np.where(time > _SINCE_1970, 0, start)
    lines = samples[samples.columns.intersection(["left", "offset"])].notna().any(axis=1).to_numpy()
    for rows in samples.groupby(["drive", "vehicle"], observed=True).indices.values():
        own = start[rows]
        stated = own[lines[rows] & (own >= 0)]
        stated = stated if len(stated) else own[own > 0]
        if len(stated):
            time[rows] += np.nan_to_num(own - stated.min())
    return samples.assign(time=time)
