"""The warning rules: formulas that say how near the car is to crossing each line.

A rule gives one quantity for the left line and one for the right, each of which shrinks with
danger. It is either the time until the car crosses that line, or the margin that the car will have
shortly. A system watches the smaller of the two. A rule may have one constant, which is tuned like
a model's parameters.

To add a rule, give it an entry in `RULES`, and a name and a formula to print.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.logs.drives.features import time_to_crossing

TLC = "tlc"
"""Time to line crossing: the classic rule, with which every other system is compared."""


@dataclass(frozen=True)
class Rule:
    """A formula for the danger at each line, with the values that its constant may take."""

    quantities: Callable[[pd.DataFrame, float], tuple[Floats, Floats]]
    """From frames and the constant, to each frame's quantity for the left and the right line."""
    unit: Literal["m", "s"]
    """The unit of those quantities."""
    constants: tuple[float, ...] = (0.0,)
    """The values that tuning tries. It keeps the first, unless another is clearly better."""


def filtered_drift(frames: pd.DataFrame) -> Floats:
    """Return the Kalman filter's lateral speed at each of the `frames`, in m/s to the left."""
    # `lateral_speed` points to the near line, and `side` is 1 if that is the left one, else -1.
    return np.asarray(frames["side"] * frames["lateral_speed"])


def margins_ahead(frames: pd.DataFrame, seconds: float) -> tuple[Floats, Floats]:
    """Return the left and the right margin in m, `seconds` after each of the `frames`.

    The car is taken to keep its lateral speed.
    """
    shift_to_left = seconds * filtered_drift(frames)
    left = frames["margin_left"].to_numpy() - shift_to_left
    right = frames["margin_right"].to_numpy() + shift_to_left
    return left, right


def _times_to_lines(frames: pd.DataFrame, drift: Floats) -> tuple[Floats, Floats]:
    """Return the seconds to the left and the right line, at a `drift` in m/s to the left."""
    left = time_to_crossing(frames["margin_left"].to_numpy(), drift)
    right = time_to_crossing(frames["margin_right"].to_numpy(), -drift)
    return left, right


def _times_by_slope(frames: pd.DataFrame, window: float) -> tuple[Floats, Floats]:
    """Return the seconds to each line, by how the lane position changed in the last `window` s."""
    return _times_to_lines(frames, np.asarray(frames[f"slope_{window:g}s"]))


def _times_by_filter(frames: pd.DataFrame, _constant: float) -> tuple[Floats, Floats]:
    """Return the seconds to each line, at the Kalman filter's lateral speed."""
    return _times_to_lines(frames, filtered_drift(frames))


RULES = {
    # Each window needs its column among the features' `SLOPES`.
    TLC: Rule(_times_by_slope, "s", (1.0, 0.3, 0.5, 0.75, 1.5, 2.0)),
    # The models get the same filter, so this rule shows how much of their gain is the filter's.
    "tlc_kalman": Rule(_times_by_filter, "s"),
    # This one looks 0 s ahead, so it watches the present margin.
    "margin": Rule(margins_ahead, "m"),
    "future_offset": Rule(margins_ahead, "m", (0.7, 0.3, 0.5, 1.0, 1.4)),
}
