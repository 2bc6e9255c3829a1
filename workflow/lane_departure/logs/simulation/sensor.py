"""Simulates a lane tracker, with the faults of real ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from lane_departure.core.arrays import Floats
from lane_departure.logs.simulation.true_paths import TruePath


@dataclass(frozen=True)
class Sensor:
    """A synthetic lane tracker. With the defaults it makes no errors."""

    rate: float = 10.0
    """Its readings per second."""
    noise: float = 0.0
    """The standard deviation of an error that is new in every reading (m)."""
    wander: float = 0.0
    """The standard deviation of an error that changes slowly (m)."""
    pace: float = 1.0
    """The seconds that the slow error takes to change."""
    step: float = 0.0
    """Readings are multiples of this (m), unless it is 0."""
    dropouts: Sequence[tuple[float, float]] = ()
    """The start and the end (s) of each time in which the lines are lost."""

    def observe(self, path: TruePath, rng: Generator) -> pd.DataFrame:
        """Return a row for each reading along the `path`, with its `time`, `left` and `right`."""
        reading_count = round(path.time[-1] * self.rate)
        time = np.arange(reading_count) / self.rate
        lines = path.lines(time)
        # The slow error is drawn first, so that it is the same at every rate.
        for line in lines.values():
            slow_error = smooth_noise(rng, path.time, self.wander, self.pace)
            line += np.interp(time, path.time, slow_error)
        for line in lines.values():
            line += rng.normal(0, self.noise, len(time))
            if self.step:
                line[:] = self.step * np.round(line / self.step)
            for start, end in self.dropouts:
                line[(time >= start) & (time < end)] = np.nan
        return pd.DataFrame({"time": time, **lines})


def smooth_noise(rng: Generator, time: Floats, size: float, pace: float) -> Floats:
    """Return noise that runs straight from one random value to the next.

    Args:
        rng: It draws those values, and the time of the first.
        time: The times in s, from 0 on, at which the noise is wanted.
        size: The standard deviation of the random values.
        pace: The seconds from one of them to the next.
    """
    first_knot = -pace * rng.random()
    knot_times: Floats = np.arange(first_knot, time[-1] + pace, pace)
    knot_values = rng.normal(0, size, len(knot_times))
    noise: Floats = np.interp(time, knot_times, knot_values)
    return noise
