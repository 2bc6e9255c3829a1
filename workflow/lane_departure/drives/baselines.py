"""Time to line crossing (TLC): the margin divided by the speed at which it shrinks.

`tlc` is the classic warning, with the speed taken from the lane positions over a window that is
tuned like a model's parameters. `tlc_kalman` takes the filtered speed that the models get, and so
shows how much of their gain is the filter's.
"""

import numpy as np
import pandas as pd

from lane_departure.arrays import Floats
from lane_departure.drives.features import lane_offset, time_to_crossing
from lane_departure.drives.names import BASELINE, FILTERED_BASELINE
from lane_departure.drives.timeline import trailing_slope

_WINDOWS = (0.3, 0.5, 0.75, 1.0, 1.5, 2.0)  # s

# For each baseline, the columns of the frames that it may choose its score from.
VARIANTS = {
    BASELINE: tuple(f"tlc_slope_{window:g}s" for window in _WINDOWS),
    FILTERED_BASELINE: ("tlc_filtered",),
}


def baseline_scores(track: pd.DataFrame, filtered_drift: Floats, horizon: float) -> pd.DataFrame:
    """exp(-TLC / horizon) by every variant: from 0 to 1 and rising with danger, like a model's."""
    time, since, offset = track["time"].to_numpy(), track["since"].to_numpy(), lane_offset(track)
    to_left, to_right = track["margin_left"].to_numpy(), track["margin_right"].to_numpy()
    drifts = [*(trailing_slope(time, offset, window, since) for window in _WINDOWS), filtered_drift]
    names = [*VARIANTS[BASELINE], *VARIANTS[FILTERED_BASELINE]]
    seconds = {
        name: time_to_crossing(np.where(drift > 0, to_left, to_right), np.abs(drift))
        for name, drift in zip(names, drifts, strict=True)
    }
    return pd.DataFrame(
        {name: np.exp(-tlc / horizon) for name, tlc in seconds.items()}, index=track.index
    )
