"""Time to line crossing (TLC): the margin divided by the speed at which it shrinks.

`tlc` is the classic warning, with the speed taken from the lane positions over a window that is
tuned like a model's parameters. `tlc_kalman` takes the filtered speed that the models get, and so
shows how much of their gain is the filter's.
"""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.logs.features import SLOPES, time_to_crossing
from lane_departure.warning.names import TLC, TLC_KALMAN


def baseline_scores(frames: pd.DataFrame, horizon: float) -> dict[str, dict[str, Floats]]:
    """exp(-TLC / horizon) by each variant: from 0 to 1 and rising with danger, like a model's."""

    def score(drift: "pd.Series[float]") -> Floats:
        margin = np.where(drift > 0, frames["margin_left"], frames["margin_right"])
        return np.exp(-time_to_crossing(margin, np.asarray(drift.abs())) / horizon)

    return {
        TLC: {f"tlc_{name}": score(frames[name]) for name in SLOPES},
        TLC_KALMAN: {"tlc_filtered": score(frames["side"] * frames["lateral_speed"])},
    }
