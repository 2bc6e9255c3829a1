"""Synthetic drives, to try the pipeline without a download. They are no evidence about driving.

A driver steers towards a favourite place in the lane, now and then looks away and drifts, and
sometimes signals and changes lane. The true path is made first and a sensor sees it afterwards,
so it is the same drive at every rate.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.settings import Simulation
from lane_departure.logs.sides import BOTH, LEFT, RIGHT
from lane_departure.logs.simulation.sensor import Sensor, wandering
from lane_departure.logs.simulation.true_paths import TruePath

_STEP = 0.02  # s
_STIFFNESS, _DAMPING = 0.8, 1.4  # of an attentive driver, in 1/s² and 1/s
_LANE_CHANGE = 5.0  # s
_WORDS = {0: "off", LEFT: "left", RIGHT: "right", BOTH: "both"}


def simulate_fleet(simulation: Simulation) -> pd.DataFrame:
    """One log of all drives, in the columns that need no mapping."""
    drives = [
        simulate_drive(simulation, vehicle, drive)
        for vehicle in range(1, simulation.vehicles + 1)
        for drive in range(1, simulation.drives + 1)
    ]
    return pd.concat(drives, ignore_index=True)


def sides_in_words(log: pd.DataFrame) -> pd.DataFrame:
    """For a file, in which a number would not say which side a switch means."""
    switches = log.columns.intersection(["turn_signal", "warning"])
    return log.assign(**{name: log[name].map(_WORDS) for name in switches})


def simulate_drive(simulation: Simulation, vehicle: int = 1, drive: int = 1) -> pd.DataFrame:
    """One drive. A vehicle keeps its driver's habits and its sensors' faults between drives."""
    path, signals = true_drive(simulation, vehicle, drive)
    faults = np.random.default_rng([simulation.seed, vehicle, 0, 1])
    own_wander = faults.uniform(0.015, 0.04)
    gyro_bias = faults.normal(0, 0.005)
    rng = np.random.default_rng([simulation.seed, vehicle, drive, 1])
    clarity = np.clip(0.9 + wandering(rng, path.time, 0.12, 3), 0, 1)
    for side in ("left", "right"):
        signals[f"confidence_{side}"] = np.clip(clarity + wandering(rng, path.time, 0.05, 1), 0, 1)
    signals["yaw_rate"] += gyro_bias + wandering(rng, path.time, 0.002, 0.2)
    sensor = Sensor(
        rate=simulation.rate,
        noise=simulation.noise,
        wander=own_wander if simulation.wander is None else simulation.wander,
        pace=0.2,
        step=simulation.step,
        dropouts=_spells(rng, simulation.duration, every=90, lengths=(1, 3)),
    )
    log = sensor.observe(path, rng)
    time = log["time"].to_numpy()
    blinks = signals.pop("turn_signal")
    for name in ("speed", "confidence_left", "confidence_right", "yaw_rate", "curvature"):
        log[name] = np.interp(time, path.time, signals[name])
    log["turn_signal"] = blinks[np.round(time / _STEP).astype(int)].astype(int)
    if simulation.warning is not None:
        left, right = path.warning(time, simulation.warning).values()
        log["warning"] = (LEFT * left + RIGHT * right).astype(int)
    if simulation.reference:
        log[["reference_left", "reference_right"]] = pd.DataFrame(path.lines(time))
    names = {"drive": f"synthetic-{vehicle:02}-{drive}", "vehicle": f"synthetic-{vehicle:02}"}
    return pd.DataFrame(names, log.index).join(log).round(6)


def true_drive(
    simulation: Simulation, vehicle: int = 1, drive: int = 1
) -> tuple[TruePath, dict[str, Floats]]:
    """The path, and along it the true speed, yaw rate, curvature and turn signal."""
    habits = np.random.default_rng([simulation.seed, vehicle])
    favourite = habits.normal(0, 0.15)
    restlessness = habits.uniform(0.14, 0.22)
    rng = np.random.default_rng([simulation.seed, vehicle, drive])
    time: Floats = np.arange(round(simulation.duration / _STEP) + 1.0) * _STEP
    width = rng.uniform(3.2, 3.7)
    speed = rng.uniform(14, 30) + wandering(rng, time, 1.5, 20)
    curvature = wandering(rng, time, 0.001, 10)
    lane, signalling = _lane_changes(rng, time)
    push = wandering(rng, time, restlessness, 1.0)
    distracted = np.zeros(len(time), dtype=bool)
    for start, end in _spells(rng, simulation.duration, every=12, lengths=(2, 4)):
        distracted |= (time >= start) & (time < end) & (signalling == 0)
    position, acceleration = _steer(favourite + lane * width, push, distracted)
    return TruePath(time, position, width), {
        "speed": speed,
        "yaw_rate": acceleration / speed + speed * curvature,
        "curvature": curvature,
        "turn_signal": signalling * (time % 0.8 < 0.4),
    }


def _steer(goal: Floats, push: Floats, distracted: Mask) -> tuple[Floats, Floats]:
    """Lateral position and acceleration. A distracted driver corrects nothing."""
    positions = np.empty(len(goal))
    accelerations = np.empty(len(goal))
    position = goal[0]
    drift = 0.0
    for index in range(len(goal)):
        correction = _STIFFNESS * (goal[index] - position) - _DAMPING * drift
        acceleration = 1.5 * push[index] if distracted[index] else push[index] + correction
        drift += acceleration * _STEP
        position += drift * _STEP
        positions[index] = position
        accelerations[index] = acceleration
    return positions, accelerations


def _lane_changes(rng: Generator, time: Floats) -> tuple[Floats, Floats]:
    """The lane that the driver aims for, counted to the left, and the side that is signalled."""
    lane, signalling = np.zeros((2, len(time)))
    for start in _moments(rng, time[-1], every=90):
        to_the_left = rng.choice([-1, 1])
        lane += to_the_left * np.clip((time - start) / _LANE_CHANGE, 0, 1)
        during = (time >= start - 1) & (time <= start + _LANE_CHANGE)
        signalling[during] = LEFT if to_the_left > 0 else RIGHT
    return lane, signalling


def _spells(
    rng: Generator, duration: float, every: float, lengths: tuple[float, float]
) -> list[tuple[float, float]]:
    return [(start, start + rng.uniform(*lengths)) for start in _moments(rng, duration, every)]


def _moments(rng: Generator, duration: float, every: float) -> Floats:
    return rng.uniform(0, duration, size=int(rng.poisson(duration / every)))
