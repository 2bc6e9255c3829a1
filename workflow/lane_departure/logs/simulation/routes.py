"""Puts a synthetic drive together from manoeuvres, so that its truth is known exactly.

A `Route` is written down one manoeuvre after another, and gives a `TrueDrive`. A sensor then sees
that drive and makes a log of it, which the module `faults` can spoil.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.sides import SIDES
from lane_departure.logs.simulation.sensor import Sensor, smooth_noise
from lane_departure.logs.simulation.true_paths import TruePath
from lane_departure.logs.units import KMH_PER_MPS

TEST_SPEED = 70 / KMH_PER_MPS  # m/s, at which the regulation tests
VEHICLE_WIDTH = 1.8  # m

_SIGNS = {"left": 1, "right": -1}
_STEP = 0.02  # s between the points of the true path
_STEERING_POINTS = 25  # Each corner of the path is rounded over so many points, or half a second.
_SWAY_SECONDS = 2.5  # from one turn of a cruising car to the next
_BEND_ENTRY = 2.0  # s over which a bend tightens, or opens again
_SIGNAL_LEAD = 1.5  # s by which the turn signal precedes a change of lane
_LANE_CHANGE_SECONDS = 5.0
_CONFIDENCE = 0.9
_GYRO_NOISE = 0.002  # rad/s


class Span(NamedTuple):
    """A stretch of a drive, from its `start` up to its `end`, in s."""

    start: float
    end: float


@dataclass(frozen=True)
class TrueDrive:
    """What really happened on a synthetic drive. The arrays follow the points of the path."""

    path: TruePath
    speed: Floats
    """In m/s."""
    curvature: Floats
    """The road's, in 1/m to the left."""
    turn_signal: Floats
    """The side that is signalled, as `LEFT` or `RIGHT`, or 0."""
    cruises: tuple[Span, ...]
    """The times in which the car keeps to the middle of its lane."""

    def departures(self) -> pd.DataFrame:
        """Return those of the path's excursions that began without a turn signal."""
        excursions = self.path.excursions(VEHICLE_WIDTH)
        first_points = np.searchsorted(self.path.time, excursions["time"])
        is_unsignalled: Mask = self.turn_signal[first_points] == 0
        return excursions[is_unsignalled].reset_index(drop=True)

    def log(self, sensor: Sensor, rng: Generator) -> pd.DataFrame:
        """Return a row for each reading of the `sensor`, in the columns that need no mapping."""
        log = sensor.observe(self.path, rng)
        time = log["time"].to_numpy()
        signals = {"speed": self.speed, "curvature": self.curvature, "yaw_rate": self._yaw_rate()}
        for name, values in signals.items():
            log[name] = np.interp(time, self.path.time, values)
        log["yaw_rate"] += smooth_noise(rng, time, size=_GYRO_NOISE, pace=0.2)
        nearest_points = np.round(time / _STEP).astype(int)  # A switch cannot be interpolated.
        log["turn_signal"] = self.turn_signal[nearest_points]
        return log.assign(confidence_left=_CONFIDENCE, confidence_right=_CONFIDENCE)

    def _yaw_rate(self) -> Floats:
        """Return how fast the car turns, in rad/s to the left: with the road, and across it."""
        lateral_speed = np.gradient(self.path.position, _STEP)
        is_moving = self.speed > 0
        heading = np.zeros_like(lateral_speed)
        heading[is_moving] = lateral_speed[is_moving] / self.speed[is_moving]
        yaw_rate: Floats = np.gradient(heading, _STEP) + self.speed * self.curvature
        return yaw_rate


class Route:
    """A drive that is being written down. It starts in mid-lane, on a straight road, at 70 km/h.

    A `side` is "left" or "right". A `margin` is in m and negative over the line, and a `drift` is a
    lateral speed in m/s.

    Attributes:
        now: The seconds that have been written so far.
    """

    def __init__(self, rng: Generator, lane_width: float = 3.6) -> None:
        """Begin a route in lanes of `lane_width` m. `rng` draws the sway of the cruising car."""
        self.now = 0.0
        self._rng = rng
        self._lane_width = lane_width
        self._lane_centre = 0.0
        self._cruises: list[Span] = []
        # Each of these maps a time to a value, which runs straight from one time to the next.
        self._positions = {0.0: 0.0}
        self._speeds = {0.0: TEST_SPEED}
        self._curvatures = {0.0: 0.0}
        self._signals: dict[Span, int] = {}

    def cruise(self, seconds: float, sway: float = 0.04) -> None:
        """Keep within `sway` m of the lane's centre for so many `seconds`, and end on it."""
        start = self.now
        leg_count = max(round(seconds / _SWAY_SECONDS), 1)
        offsets = [*self._rng.uniform(-sway, sway, leg_count - 1), 0.0]
        for offset in offsets:
            self._go(self._lane_centre + offset, seconds / leg_count)
        self._cruises.append(Span(start, self.now))

    def drift_to(self, side: str, margin: float, drift: float) -> None:
        """Move steadily, outwards or inwards, until the car has that `margin` on that `side`."""
        margin_in_mid_lane = (self._lane_width - VEHICLE_WIDTH) / 2
        goal = self._lane_centre + _SIGNS[side] * (margin_in_mid_lane - margin)
        self._go(goal, abs(goal - self._position) / drift)

    def hold(self, seconds: float) -> None:
        """Stay at the same place across the lane. Close to a line, that is riding it."""
        self._go(self._position, seconds)

    def come_back(self, drift: float = 0.4) -> None:
        """Move steadily to the lane's centre."""
        self._go(self._lane_centre, abs(self._lane_centre - self._position) / drift)

    def run(self, side: str, drift: float, depth: float = 0.5, drift_back: float = 0.4) -> None:
        """Drift `depth` m over a line, and return to the lane's centre at `drift_back` m/s."""
        self.drift_to(side, -depth, drift)
        self.hold(0.5)
        self.come_back(drift_back)

    def ride_the_line(self, side: str, margin: float, seconds: float) -> None:
        """Cross a line a little, ride it at `margin` for some `seconds`, then go deep over it."""
        self.drift_to(side, -0.15, drift=0.3)
        self.hold(0.5)
        self.drift_to(side, margin, drift=0.2)
        self.hold(seconds)
        self.run(side, drift=0.3)

    def change_lane(self, side: str) -> None:
        """Signal, and move to the centre of the next lane."""
        start = self.now
        self.hold(_SIGNAL_LEAD)
        self._lane_centre += _SIGNS[side] * self._lane_width
        self._go(self._lane_centre, _LANE_CHANGE_SECONDS)
        self._signals[Span(start, self.now)] = SIDES[side]

    def change_speed(self, speed: float, acceleration: float = 1.5) -> None:
        """Cruise until the car has reached `speed` m/s, at `acceleration` m/s² either way."""
        old_speed = self._speeds[max(self._speeds)]
        self._speeds[self.now] = old_speed
        self.cruise(max(abs(speed - old_speed) / acceleration, 1.0))
        self._speeds[self.now] = speed

    @contextmanager
    def bend(self, curvature: float) -> Iterator[None]:
        """Put the manoeuvres of a `with` block on a bend of `curvature` 1/m to the left."""
        self._curvatures[self.now] = 0.0
        self.cruise(_BEND_ENTRY)
        self._curvatures[self.now] = curvature
        yield
        self._curvatures[self.now] = curvature
        self.cruise(_BEND_ENTRY)
        self._curvatures[self.now] = 0.0

    def drive(self) -> TrueDrive:
        """Return the drive along all that has been written."""
        time: Floats = np.arange(int(self.now / _STEP) + 1, dtype=float) * _STEP
        position = _rounded(_sampled(self._positions, time))
        turn_signal = np.zeros(len(time))
        for span, side in self._signals.items():
            turn_signal[(time >= span.start) & (time < span.end)] = side
        return TrueDrive(
            path=TruePath(time, position, self._lane_width),
            speed=_sampled(self._speeds, time),
            curvature=_sampled(self._curvatures, time),
            turn_signal=turn_signal,
            cruises=tuple(self._cruises),
        )

    @property
    def _position(self) -> float:
        return self._positions[self.now]

    def _go(self, position: float, seconds: float) -> None:
        self.now += seconds
        self._positions[self.now] = position


def _sampled(corners: dict[float, float], time: Floats) -> Floats:
    """Return the value at each `time` of a line that runs straight between the `corners`."""
    values: Floats = np.interp(time, list(corners), list(corners.values()))
    return values


def _rounded(position: Floats) -> Floats:
    """Return the moving average of a path, since no car can turn a sharp corner."""
    padded = np.pad(position, _STEERING_POINTS // 2, mode="edge")
    weights = np.full(_STEERING_POINTS, 1 / _STEERING_POINTS)
    return np.asarray(np.convolve(padded, weights, mode="valid"), dtype=float)
