"""The warning rules. To add one, give it an entry in `RULES`, and a name and a formula to print.

Each gives a quantity that shrinks with danger. Its constant is tuned like a model's parameters.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.logs.features import SLOPES, time_to_crossing

TLC = "tlc"


@dataclass(frozen=True)
class Rule:
    quantity: Callable[[pd.DataFrame, float], Floats]
    unit: Literal["m", "s"]
    constants: tuple[float, ...] = (0.0,)


def _time_left(frames: pd.DataFrame, drift: Floats) -> Floats:
    margin = np.where(drift > 0, frames["margin_left"], frames["margin_right"])
    return time_to_crossing(margin, np.abs(drift))


def filtered_drift(frames: pd.DataFrame) -> Floats:
    """In m/s to the left."""
    return np.asarray(frames["side"] * frames["lateral_speed"])


def margin_ahead(frames: pd.DataFrame, seconds: float) -> Floats:
    """To the nearer line after so long, if the car keeps its lateral speed."""
    shift = seconds * filtered_drift(frames)
    return np.asarray(np.minimum(frames["margin_left"] - shift, frames["margin_right"] + shift))


RULES = {
    # The classic warning, with the lateral speed taken from the lane positions over a window.
    TLC: Rule(
        lambda frames, window: _time_left(frames, np.asarray(frames[f"slope_{window:g}s"])),
        "s",
        tuple(SLOPES.values()),
    ),
    # The same with the filter that the models get, which shows how much of their gain is its own.
    "tlc_kalman": Rule(lambda frames, _: _time_left(frames, filtered_drift(frames)), "s"),
    "margin": Rule(margin_ahead, "m"),
    "future_offset": Rule(margin_ahead, "m", (0.3, 0.5, 0.7, 1.0, 1.4)),
}
