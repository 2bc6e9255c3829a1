"""The warning rules. To add one, give it an entry in `RULES`, and a name and a formula to print.

Each gives, for the left and the right line, a quantity that shrinks with danger. Its constant is
tuned like a model's parameters.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.logs.drives.features import SLOPES, time_to_crossing

TLC = "tlc"


@dataclass(frozen=True)
class Rule:
    quantities: Callable[[pd.DataFrame, float], tuple[Floats, Floats]]
    unit: Literal["m", "s"]
    constants: tuple[float, ...] = (0.0,)


def _times_left(frames: pd.DataFrame, drift: Floats) -> tuple[Floats, Floats]:
    left, right = (frames[f"margin_{side}"].to_numpy() for side in ("left", "right"))
    return time_to_crossing(left, drift), time_to_crossing(right, -drift)


def filtered_drift(frames: pd.DataFrame) -> Floats:
    """In m/s to the left."""
    return np.asarray(frames["side"] * frames["lateral_speed"])


def margins_ahead(frames: pd.DataFrame, seconds: float) -> tuple[Floats, Floats]:
    """After so long, if the car keeps its lateral speed."""
    shift = seconds * filtered_drift(frames)
    return frames["margin_left"].to_numpy() - shift, frames["margin_right"].to_numpy() + shift


RULES = {
    # The classic warning, with the lateral speed taken from the lane positions over a window.
    TLC: Rule(
        lambda frames, window: _times_left(frames, np.asarray(frames[f"slope_{window:g}s"])),
        "s",
        tuple(SLOPES.values()),
    ),
    # The same with the filter that the models get, which shows how much of their gain is its own.
    "tlc_kalman": Rule(lambda frames, _: _times_left(frames, filtered_drift(frames)), "s"),
    "margin": Rule(margins_ahead, "m"),
    "future_offset": Rule(margins_ahead, "m", (0.3, 0.5, 0.7, 1.0, 1.4)),
}
