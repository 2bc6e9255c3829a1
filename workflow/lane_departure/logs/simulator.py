"""Synthetic drives, to try the pipeline without a download. They are no evidence about driving.

A driver steers towards a favourite place in the lane, now and then looks away and drifts, and
sometimes signals and changes lane. A noisy tracker watches, and at times loses the lines. The
drive is made first and sampled afterwards, so it is the same drive at every rate.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.settings import Simulation

_STEP = 0.02  # s
_STIFFNESS, _DAMPING = 0.8, 1.4  # of an attentive driver, in 1/s² and 1/s
_LANE_CHANGE = 5.0  # s


def simulate_fleet(simulation: Simulation) -> pd.DataFrame:
    """One log of all drives, in the columns that need no mapping."""
    drives = [
        simulate_drive(simulation, vehicle, drive)
        for vehicle in range(1, simulation.vehicles + 1)
        for drive in range(1, simulation.drives + 1)
    ]
    return pd.concat(drives, ignore_index=True)


def simulate_drive(simulation: Simulation, vehicle: int = 1, drive: int = 1) -> pd.DataFrame:
    """One drive. A vehicle keeps its driver's habits and its sensors' faults between drives."""
    habits = np.random.default_rng([simulation.seed, vehicle])
    favourite, restlessness = habits.normal(0, 0.15), habits.uniform(0.14, 0.22)
    tracker_noise, gyro_bias = habits.uniform(0.015, 0.04), habits.normal(0, 0.005)

    rng = np.random.default_rng([simulation.seed, vehicle, drive])
    clock = np.arange(0, simulation.duration + _STEP, _STEP)
    width = rng.uniform(3.2, 3.7)
    speed = rng.uniform(14, 30) + _wander(rng, clock, 1.5, 20)
    curvature = _wander(rng, clock, 0.001, 10)
    lane, signalling = _lane_changes(rng, clock)
    position, acceleration = _steer(
        goal=favourite + lane * width,
        push=_wander(rng, clock, restlessness, 1.0),
        distracted=_spells(rng, clock, every=12, lengths=(2, 4)) & ~signalling,
    )
    clarity = np.clip(0.9 + _wander(rng, clock, 0.12, 3), 0, 1)
    signals = {
        "position": position,
        "left": _wander(rng, clock, tracker_noise, 0.2) / clarity.clip(min=0.3),
        "right": _wander(rng, clock, tracker_noise, 0.2) / clarity.clip(min=0.3),
        "speed": speed,
        "confidence_left": np.clip(clarity + _wander(rng, clock, 0.05, 1), 0, 1),
        "confidence_right": np.clip(clarity + _wander(rng, clock, 0.05, 1), 0, 1),
        "yaw_rate": acceleration / speed
        + speed * curvature
        + gyro_bias
        + _wander(rng, clock, 0.002, 0.2),
        "curvature": curvature,
        "turn_signal": signalling & (clock % 0.8 < 0.4),
        "lost": _spells(rng, clock, every=90, lengths=(1, 3)),
    }

    time = np.arange(int(simulation.duration * simulation.rate)) / simulation.rate
    log = pd.DataFrame({name: np.interp(time, clock, values) for name, values in signals.items()})
    # The tracker follows whichever lane the car's centre is in, so it jumps at a lane change.
    offset = (log.pop("position") + width / 2) % width - width / 2
    lost = log.pop("lost") > 0.5
    log["left"] = (log["left"] + width / 2 - offset).mask(lost)
    log["right"] = (log["right"] + width / 2 + offset).mask(lost)
    log["turn_signal"] = (log["turn_signal"] > 0.5).astype(int)
    names = {"drive": f"synthetic-{vehicle:02}-{drive}", "vehicle": f"synthetic-{vehicle:02}"}
    return pd.DataFrame({**names, "time": time}).join(log).round(6)


def _steer(goal: Floats, push: Floats, distracted: Mask) -> tuple[Floats, Floats]:
    """Lateral position and acceleration. A distracted driver corrects nothing."""
    positions, accelerations = np.empty(len(goal)), np.empty(len(goal))
    position, drift = goal[0], 0.0
    for index in range(len(goal)):
        correction = _STIFFNESS * (goal[index] - position) - _DAMPING * drift
        acceleration = 1.5 * push[index] if distracted[index] else push[index] + correction
        drift += acceleration * _STEP
        position += drift * _STEP
        positions[index], accelerations[index] = position, acceleration
    return positions, accelerations


def _lane_changes(rng: Generator, clock: Floats) -> tuple[Floats, Mask]:
    """The lane that the driver aims for, counted to the left, and when the signal is set."""
    lane, signalling = np.zeros(len(clock)), np.zeros(len(clock), dtype=bool)
    for start in _moments(rng, clock, every=90):
        lane += rng.choice([-1, 1]) * np.clip((clock - start) / _LANE_CHANGE, 0, 1)
        signalling |= (clock >= start - 1) & (clock <= start + _LANE_CHANGE)
    return lane, signalling


def _wander(rng: Generator, clock: Floats, size: float, pace: float) -> Floats:
    """Noise of about this size that takes `pace` seconds to change."""
    knots: Floats = np.arange(-pace * rng.random(), clock[-1] + pace, pace)
    noise: Floats = np.interp(clock, knots, rng.normal(0, size, len(knots)))
    return noise


def _spells(rng: Generator, clock: Floats, every: float, lengths: tuple[float, float]) -> Mask:
    during = np.zeros(len(clock), dtype=bool)
    for start in _moments(rng, clock, every):
        during |= (clock >= start) & (clock < start + rng.uniform(*lengths))
    return during


def _moments(rng: Generator, clock: Floats, every: float) -> Floats:
    end = float(clock[-1])
    return rng.uniform(0, end, size=int(rng.poisson(end / every)))
