"""Puts the files of one drive on one clock, by the start times that they state."""

import zlib

import numpy as np
import pandas as pd

from lane_departure.core.errors import InputError

_SINCE_1970 = 1e8  # s; a larger time is a date, and no time since a start


def unread_start(text: str) -> float:
    """For a start that is stated in an unknown form: negative, and the same for the same text."""
    return -1.0 - zlib.crc32(text.encode())


def on_one_clock(samples: pd.DataFrame) -> pd.DataFrame:
    """A drive keeps the clock of its first file with lines. A file with neither a start nor dates
    is taken to count from the same zero."""
    if "start" not in samples:
        return samples
    start = samples["start"].to_numpy()
    samples = samples.drop(columns="start")
    if np.isnan(start).all() or (start == start[0]).all():
        return samples
    time = samples["time"].to_numpy().copy()
    start = np.where(time > _SINCE_1970, 0, start)
    lines = samples[samples.columns.intersection(["left", "offset"])].notna().any(axis=1).to_numpy()
    for names, rows in samples.groupby(["drive", "vehicle"], observed=True).indices.items():
        own = start[rows]
        if (own < 0).any() and np.nanmin(own) != np.nanmax(own):
            raise InputError("drives.error.unread_start", drive=np.array(names)[0])
        stated = own[lines[rows] & (own >= 0)]
        stated = stated if len(stated) else own[own > 0]
        if len(stated):
            time[rows] += np.nan_to_num(own - stated.min())
    return samples.assign(time=time)
