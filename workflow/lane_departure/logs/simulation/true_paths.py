"""Where a synthetic car really went. A sensor then sees it, and tests compare with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats

STEP = 0.005  # s between the points of a path that is given by its corners


@dataclass(frozen=True)
class TruePath:
    time: Floats
    position: Floats
    """Metres to the left of the centre of the lane in which the car starts."""
    lane_width: float = 3.6

    @classmethod
    def through(cls, corners: Mapping[float, float], lane_width: float = 3.6) -> Self:
        """Straight from each corner, a time and a position, to the next."""
        time = np.arange(0, max(corners) + STEP / 2, STEP)
        return cls(time, np.interp(time, list(corners), list(corners.values())), lane_width)

    def lines(self, time: Floats) -> dict[str, Floats]:
        """From the car's centre to the lines of the lane that it is in, as a tracker gives them."""
        half = self.lane_width / 2
        offset = (np.interp(time, self.time, self.position) + half) % self.lane_width - half
        return {"left": half - offset, "right": half + offset}

    def margins(self, time: Floats, vehicle_width: float) -> dict[str, Floats]:
        return {side: line - vehicle_width / 2 for side, line in self.lines(time).items()}

    def excursions(self, vehicle_width: float = 1.8) -> pd.DataFrame:
        """Each time that the car goes over a line: `time`, `end`, `side` and `closest`."""
        margins = self.margins(self.time, vehicle_width)
        nearest = np.minimum(*margins.values())
        edges = np.flatnonzero(np.diff(nearest < 0, prepend=False, append=False))
        rows = [
            (
                self.time[first],
                self.time[after - 1],
                "left" if margins["left"][first] < 0 else "right",
                nearest[first:after].min(),
            )
            for first, after in edges.reshape(-1, 2)
        ]
        return pd.DataFrame(rows, columns=["time", "end", "side", "closest"])

    def warning(
        self, time: Floats, margin: float, seconds: float = 1.0, vehicle_width: float = 1.8
    ) -> dict[str, Floats]:
        """For each side, a signal that is 1 for so long once the true margin falls to `margin`."""
        signals = {}
        for side, margins in self.margins(self.time, vehicle_width).items():
            gradual = np.abs(np.diff(margins)) < self.lane_width / 2  # not at a lane change
            falls = (margins[:-1] > margin) & (margins[1:] <= margin) & gradual
            onsets = np.append(-np.inf, self.time[1:][falls])
            latest = onsets[np.searchsorted(onsets, time + 1e-9) - 1]
            signals[side] = (time - latest < seconds) * 1.0
        return signals
