"""Describes where a synthetic car really went. A sensor then sees it, and tests compare with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats

STEP = 0.005  # s between the points of a path that is given by its corners
_ROUNDING = 1e-9  # s; this lets a warning be on at the very time of its onset


@dataclass(frozen=True)
class TruePath:
    """A car's exact lateral position over time, on a road whose lanes are all equally wide."""

    time: Floats
    """The time of each point, in s."""
    position: Floats
    """Metres to the left of the centre of the lane in which the car starts."""
    lane_width: float = 3.6

    @classmethod
    def through(cls, corners: Mapping[float, float], lane_width: float = 3.6) -> Self:
        """Return the path that runs straight from each corner to the next.

        `corners` maps times in s to positions in m, in time order. `lane_width` is in m.
        """
        time = np.arange(0, max(corners) + STEP / 2, STEP)
        position = np.interp(time, list(corners), list(corners.values()))
        return cls(time, position, lane_width)

    def lines(self, time: Floats) -> dict[str, Floats]:
        """Return the metres from the car's centre to the `left` and `right` line at each `time`.

        Like a tracker, this measures to the lines of whichever lane the car is in.
        """
        half_width = self.lane_width / 2
        position = np.interp(time, self.time, self.position)
        # In lanes of 3.6 m, the positions 1, 2 and 3.6 are at the offsets 1, -1.6 and 0.
        offset = (position + half_width) % self.lane_width - half_width
        return {"left": half_width - offset, "right": half_width + offset}

    def margins(self, time: Floats, vehicle_width: float) -> dict[str, Floats]:
        """Return the margin in m on each side at each `time`, for a car `vehicle_width` m wide."""
        return {side: line - vehicle_width / 2 for side, line in self.lines(time).items()}

    def excursions(self, vehicle_width: float = 1.8) -> pd.DataFrame:
        """Return a row for each time that a car `vehicle_width` m wide goes over a line.

        The columns are `time`, `end`, `side` and `closest`, which is the least margin in m.
        """
        margins = self.margins(self.time, vehicle_width)
        nearest = np.minimum(margins["left"], margins["right"])
        # The flags no, yes, yes, no change at the positions 1 and 3: the first point over the line,
        # and the first one after that inside again.
        changes = np.flatnonzero(np.diff(nearest < 0, prepend=False, append=False))
        rows = []
        for first, after in changes.reshape(-1, 2):
            side = "left" if margins["left"][first] < 0 else "right"
            closest = nearest[first:after].min()
            rows.append((self.time[first], self.time[after - 1], side, closest))
        return pd.DataFrame(rows, columns=["time", "end", "side", "closest"])

    def warning(
        self, time: Floats, margin: float, seconds: float = 1.0, vehicle_width: float = 1.8
    ) -> dict[str, Floats]:
        """Return, for each side, the signal of a system that knows the true margin: 1 is on, 0 off.

        Args:
            time: The times in s at which the signal is wanted.
            margin: It comes on when the true margin falls to this many metres.
            seconds: How long it then stays on.
            vehicle_width: The car's width in m.
        """
        signals = {}
        for side, margins in self.margins(self.time, vehicle_width).items():
            falls_to_limit = (margins[:-1] > margin) & (margins[1:] <= margin)
            # At a lane change the margin leaps by a whole lane, which sets off no warning.
            is_gradual = np.abs(np.diff(margins)) < self.lane_width / 2
            onsets = np.append(-np.inf, self.time[1:][falls_to_limit & is_gradual])
            # With one onset at 2 s, the latest onsets at 1, 2 and 3 s are -inf, 2 and 2.
            latest_onset = onsets[np.searchsorted(onsets, time + _ROUNDING) - 1]
            signals[side] = (time - latest_onset < seconds).astype(float)
        return signals
