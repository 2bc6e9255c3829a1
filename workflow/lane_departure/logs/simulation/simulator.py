"""Simulates drives, to try the pipeline without a download. They are no evidence about driving.

A driver steers towards a favourite place in the lane, now and then looks away and drifts, and
sometimes signals and changes lane. The true path is made first and a sensor sees it afterwards,
so it is the same drive at every rate.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.settings import Simulation
from lane_departure.logs.sides import BOTH, LEFT, RIGHT, SIDES
from lane_departure.logs.simulation.sensor import Sensor, smooth_noise
from lane_departure.logs.simulation.true_paths import TruePath

_STEP = 0.02  # s between the points of the true path

# Each pair is a range from which one value is drawn.
_LANE_WIDTHS = (3.2, 3.7)  # m, for a drive
_CRUISING_SPEEDS = (14, 30)  # m/s, for a drive
_RESTLESSNESS = (0.14, 0.22)  # m/s² of random steering, for a driver
_TRACKER_WANDER = (0.015, 0.04)  # m of slow error, for a vehicle

_FAVOURITE_OFFSET_SPREAD = 0.15  # m; the standard deviation among drivers
_GYRO_BIAS_SPREAD = 0.005  # rad/s; the standard deviation among vehicles
_USUAL_CONFIDENCE = 0.9

# An attentive driver pulls the car back to its place like a damped spring.
_STIFFNESS = 0.8  # 1/s²
_DAMPING = 1.4  # 1/s
_DISTRACTED_PUSH = 1.5  # times the usual random steering

_LANE_CHANGE_EVERY = 90  # s, on average
_LANE_CHANGE_DURATION = 5.0  # s
_SIGNAL_LEAD = 1  # s by which the turn signal precedes a lane change
_BLINK_PERIOD = 0.8  # s, for the first half of which the lamp is lit

_DECIMALS = 6
_SIDE_WORDS = {0: "off", LEFT: "left", RIGHT: "right", BOTH: "both"}


def simulate_fleet(simulation: Simulation) -> pd.DataFrame:
    """Return one log of all the simulated drives, in the columns that need no mapping."""
    drives = []
    for vehicle in range(1, simulation.vehicles + 1):
        for drive in range(1, simulation.drives + 1):
            drives.append(simulate_drive(simulation, vehicle, drive))
    return pd.concat(drives, ignore_index=True)


def sides_in_words(log: pd.DataFrame) -> pd.DataFrame:
    """Return a simulated `log` with its switches as words, such as "left" and "off".

    That is for a file, in which a number would not say which side a switch means.
    """
    switches = log.columns.intersection(["turn_signal", "warning"])
    return log.assign(**{name: log[name].map(_SIDE_WORDS) for name in switches})


def simulate_drive(simulation: Simulation, vehicle: int = 1, drive: int = 1) -> pd.DataFrame:
    """Return the log of the drive number `drive` of the vehicle number `vehicle`, a row a sample.

    A vehicle keeps its driver's habits and its sensors' faults between drives.
    """
    path, signals = true_drive(simulation, vehicle, drive)
    # The last number of each seed sets the sensors' draws apart from those of the true drive.
    vehicle_rng = np.random.default_rng([simulation.seed, vehicle, 0, 1])
    own_wander = vehicle_rng.uniform(*_TRACKER_WANDER)
    gyro_bias = vehicle_rng.normal(0, _GYRO_BIAS_SPREAD)
    rng = np.random.default_rng([simulation.seed, vehicle, drive, 1])
    signals |= _confidences(rng, path.time)
    signals["yaw_rate"] += gyro_bias + smooth_noise(rng, path.time, size=0.002, pace=0.2)
    sensor = Sensor(
        rate=simulation.rate,
        noise=simulation.noise,
        wander=own_wander if simulation.wander is None else simulation.wander,
        pace=0.2,
        step=simulation.step,
        dropouts=_random_spans(rng, simulation.duration, every=90, lengths=(1, 3)),
    )

    log = sensor.observe(path, rng)
    time = log["time"].to_numpy()
    for name in ("speed", "confidence_left", "confidence_right", "yaw_rate", "curvature"):
        log[name] = np.interp(time, path.time, signals[name])
    nearest_points = np.round(time / _STEP).astype(int)  # A switch cannot be interpolated.
    log["turn_signal"] = signals["turn_signal"][nearest_points].astype(int)
    if simulation.warning is not None:
        is_on = path.warning(time, simulation.warning)
        log["warning"] = (LEFT * is_on["left"] + RIGHT * is_on["right"]).astype(int)
    if simulation.reference:
        log[["reference_left", "reference_right"]] = pd.DataFrame(path.lines(time))
    names = {"drive": f"synthetic-{vehicle:02}-{drive}", "vehicle": f"synthetic-{vehicle:02}"}
    return pd.DataFrame(names, log.index).join(log).round(_DECIMALS)


def true_drive(
    simulation: Simulation, vehicle: int = 1, drive: int = 1
) -> tuple[TruePath, dict[str, Floats]]:
    """Return the true path of the drive number `drive` of the vehicle number `vehicle`.

    With it come the true `speed`, `yaw_rate`, `curvature` and `turn_signal` at each of its points.
    """
    driver_rng = np.random.default_rng([simulation.seed, vehicle])
    favourite_offset = driver_rng.normal(0, _FAVOURITE_OFFSET_SPREAD)
    restlessness = driver_rng.uniform(*_RESTLESSNESS)

    rng = np.random.default_rng([simulation.seed, vehicle, drive])
    point_count = round(simulation.duration / _STEP) + 1
    time: Floats = np.arange(point_count, dtype=float) * _STEP
    lane_width = rng.uniform(*_LANE_WIDTHS)
    speed = rng.uniform(*_CRUISING_SPEEDS) + smooth_noise(rng, time, size=1.5, pace=20)
    curvature = smooth_noise(rng, time, size=0.001, pace=10)
    lane, signalling = _lane_changes(rng, time)
    push = smooth_noise(rng, time, size=restlessness, pace=1.0)
    distracted = np.zeros(len(time), dtype=bool)
    for start, end in _random_spans(rng, simulation.duration, every=12, lengths=(2, 4)):
        distracted |= (time >= start) & (time < end) & (signalling == 0)

    goal = favourite_offset + lane * lane_width
    position, acceleration = _steer(goal, push, distracted)
    is_lamp_lit = time % _BLINK_PERIOD < _BLINK_PERIOD / 2
    signals = {
        "speed": speed,
        "yaw_rate": acceleration / speed + speed * curvature,
        "curvature": curvature,
        "turn_signal": np.where(is_lamp_lit, signalling, 0.0),
    }
    return TruePath(time, position, lane_width), signals


def _confidences(rng: Generator, time: Floats) -> dict[str, Floats]:
    """Return the tracker's confidence in each line. Both follow how clear the view is."""
    clarity = np.clip(_USUAL_CONFIDENCE + smooth_noise(rng, time, size=0.12, pace=3), 0, 1)
    confidences = {}
    for side in SIDES:
        own_noise = smooth_noise(rng, time, size=0.05, pace=1)
        confidences[f"confidence_{side}"] = np.clip(clarity + own_noise, 0, 1)
    return confidences


def _steer(goal: Floats, push: Floats, distracted: Mask) -> tuple[Floats, Floats]:
    """Return the lateral position (m) and acceleration (m/s²) at each point of the path.

    The driver aims for the position `goal`, while the random acceleration `push` disturbs the car.
    A distracted driver corrects nothing.
    """
    positions = np.empty(len(goal))
    accelerations = np.empty(len(goal))
    position = goal[0]
    lateral_speed = 0.0
    for i in range(len(goal)):
        if distracted[i]:
            acceleration = _DISTRACTED_PUSH * push[i]
        else:
            correction = _STIFFNESS * (goal[i] - position) - _DAMPING * lateral_speed
            acceleration = push[i] + correction
        lateral_speed += acceleration * _STEP
        position += lateral_speed * _STEP
        positions[i] = position
        accelerations[i] = acceleration
    return positions, accelerations


def _lane_changes(rng: Generator, time: Floats) -> tuple[Floats, Floats]:
    """Return the lane that the driver aims for, counted to the left, and the side signalled."""
    lane = np.zeros(len(time))
    signalling = np.zeros(len(time))
    for start in _random_moments(rng, time[-1], every=_LANE_CHANGE_EVERY):
        lanes_to_the_left = rng.choice([-1, 1])
        progress = np.clip((time - start) / _LANE_CHANGE_DURATION, 0, 1)
        lane += lanes_to_the_left * progress
        is_signalling = (time >= start - _SIGNAL_LEAD) & (time <= start + _LANE_CHANGE_DURATION)
        signalling[is_signalling] = LEFT if lanes_to_the_left > 0 else RIGHT
    return lane, signalling


def _random_spans(
    rng: Generator, duration: float, every: float, lengths: tuple[float, float]
) -> list[tuple[float, float]]:
    """Return the start and end of spans that begin at random moments, with `lengths` in a range."""
    starts = _random_moments(rng, duration, every)
    return [(start, start + rng.uniform(*lengths)) for start in starts]


def _random_moments(rng: Generator, duration: float, every: float) -> Floats:
    """Return unsorted times within `duration` seconds, on average one in `every` seconds."""
    count = int(rng.poisson(duration / every))
    return rng.uniform(0, duration, size=count)
