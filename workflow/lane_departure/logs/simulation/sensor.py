"""A synthetic lane tracker, with the faults of real ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from lane_departure.core.arrays import Floats
from lane_departure.logs.simulation.true_paths import TruePath


@dataclass(frozen=True)
class Sensor:
    rate: float = 10.0
    noise: float = 0.0
    """The standard deviation of an error that is new in every reading (m)."""
    wander: float = 0.0
    """That of an error which takes `pace` seconds to change."""
    pace: float = 1.0
    step: float = 0.0
    """Readings are multiples of this (m)."""
    dropouts: Sequence[tuple[float, float]] = ()
    """From when until when the lines are lost."""

    def observe(self, path: TruePath, rng: Generator) -> pd.DataFrame:
        """The columns `time`, `left` and `right`."""
        time = np.arange(round(path.time[-1] * self.rate)) / self.rate
        lines = path.lines(time)
        # The slow error is drawn first, so that it is the same at every rate.
        for line in lines.values():
            line += np.interp(time, path.time, wandering(rng, path.time, self.wander, self.pace))
        for line in lines.values():
            line += rng.normal(0, self.noise, len(time))
            if self.step:
                line[:] = self.step * np.round(line / self.step)
            for start, end in self.dropouts:
                line[(time >= start) & (time < end)] = np.nan
        return pd.DataFrame({"time": time, **lines})


def wandering(rng: Generator, time: Floats, size: float, pace: float) -> Floats:
    """Noise of about this size that takes `pace` seconds to change."""
    knots: Floats = np.arange(-pace * rng.random(), time[-1] + pace, pace)
    noise: Floats = np.interp(time, knots, rng.normal(0, size, len(knots)))
    return noise
