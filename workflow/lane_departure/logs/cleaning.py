"""Decide which samples of a drive to believe, from each sample and its past alone."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.settings import Cleaning, DriveSettings
from lane_departure.logs.timeline import JITTER, last_time

SIDES = ("left", "right")
JUMP_WINDOW = 0.1  # s
FASTEST_SWERVE = 2.5  # m/s sideways; over a long step, only a faster move is a jump
FEWEST_UPDATES = 3  # with fewer, the tracker is dead and has no rate


def in_time_order(samples: pd.DataFrame) -> pd.DataFrame:
    """The samples by time. Of those that share a time, the one logged first comes first."""
    return samples.sort_values("time", kind="stable")


def lines_moved(left: Floats, right: Floats) -> Mask:
    """Whether either line differs from the sample before."""
    moved: Mask = (np.diff(left, prepend=np.nan) != 0) | (np.diff(right, prepend=np.nan) != 0)
    return moved


def best_confidence(samples: pd.DataFrame) -> Floats:
    """The confidence in the better line. It is NaN, and so never too low, if neither has one."""
    best: Floats = np.fmax(*(samples[f"confidence_{side}"].to_numpy() for side in SIDES))
    return best


def faults(samples: pd.DataFrame, settings: DriveSettings) -> np.ndarray:
    """For ordered samples, the first reason not to believe each one, or "" if there is none."""
    time, left, right, speed = samples[["time", "left", "right", "speed"]].to_numpy().T
    limits = settings.cleaning
    narrowest, widest = limits.lane_width
    still_for = time - last_time(time, lines_moved(left, right))
    reasons = {
        "no_time": np.isnan(time),
        "repeated_time": np.diff(time, prepend=np.nan) == 0,
        "line_lost": np.isnan(left + right),
        "frozen": still_for >= limits.frozen_after - JITTER,
        "low_confidence": best_confidence(samples) < limits.min_confidence,
        "lane_width": (left + right < narrowest) | (left + right > widest),
        "no_speed": np.isnan(speed),
        "slow": speed < settings.min_speed,
    }
    return np.select(list(reasons.values()), list(reasons), default="").astype(object)


def tracked(samples: pd.DataFrame, fault: np.ndarray, settings: DriveSettings) -> pd.DataFrame:
    """The believed samples, cut into stretches over which the lines move smoothly.

    Adds `jumped`, `since` (when the stretch began) and `margin_left` and `margin_right` (from
    the car's edge to each line). A dropout shorter than `max_gap` does not end a stretch.
    """
    track: pd.DataFrame = samples[fault == ""]
    time, left, right = (track[name].to_numpy() for name in ("time", "left", "right"))
    gap = ~(np.diff(time, prepend=np.nan) <= settings.cleaning.max_gap + JITTER)
    jumped = ~gap & (
        _jumped(time, left, settings.cleaning) | _jumped(time, right, settings.cleaning)
    )
    return track.assign(
        jumped=jumped,
        since=last_time(time, gap | jumped),
        margin_left=left - settings.vehicle_width / 2,
        margin_right=right - settings.vehicle_width / 2,
    )


def update_interval(samples: pd.DataFrame) -> float:
    """The typical time between new lane readings, which a log may repeat over many rows."""
    seen = samples.dropna(subset=["time", "left", "right"])
    moved = lines_moved(seen["left"].to_numpy(), seen["right"].to_numpy())
    steps = np.diff(np.unique(seen["time"].to_numpy()[moved]))
    return float(np.median(steps)) if len(steps) >= FEWEST_UPDATES else np.nan


def longest_update_interval(settings: DriveSettings) -> float:
    """Readings further apart than this cannot show a crossing coming within the horizon."""
    return min(settings.horizon / 2, settings.cleaning.max_gap, settings.cleaning.frozen_after)


def _jumped(time: Floats, line: Floats, limits: Cleaning) -> Mask:
    # Compared with 0.1 s ago, not the row before: a fast log may spread a jump over several rows.
    before = (np.searchsorted(time, time - JUMP_WINDOW + JITTER) - 1).clip(min=0)
    allowed = np.maximum(limits.max_jump, FASTEST_SWERVE * (time - time[before]))
    jumped: Mask = np.abs(line - line[before]) > allowed
    return jumped
