"""The one way from a drive's samples to what a system in the car would know of it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Mask
from lane_departure.logs.cleaning import (
    faults,
    in_time_order,
    longest_update_interval,
    tracked,
    update_interval,
)
from lane_departure.logs.crossings import inside_since, is_over, signal_was_on
from lane_departure.logs.features import features
from lane_departure.logs.plausibility import check_one_recording
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.timeline import JITTER

SETTLING_TIME = 0.5  # s of tracked driving inside the lane before a sample is scored


@dataclass(frozen=True)
class Prepared:
    samples: pd.DataFrame
    """In time order."""
    faults: np.ndarray
    """For each sample, why it is not believed, or ""."""
    track: pd.DataFrame
    """The believed samples at their own rate."""
    features: pd.DataFrame
    silent: dict[str, Mask]
    """For each reason, the believed samples at which a system would give no warning."""


def prepare_drive(logged: pd.DataFrame, settings: DriveSettings) -> Prepared:
    check_one_recording(logged, settings)
    samples = in_time_order(logged)
    fault = faults(samples, settings)
    if update_interval(samples) > longest_update_interval(settings) + JITTER:
        fault[fault == ""] = "coarse"
    track = tracked(samples, fault, settings)
    if track.empty:
        return Prepared(samples, fault, track, pd.DataFrame(), {})
    time = track["time"].to_numpy()
    silent = {
        "jump": track["jumped"].to_numpy(),
        "over_line": is_over(track),
        "signalled": signal_was_on(samples, time, settings) & (settings.signalled == "intended"),
        "settling": time - inside_since(track) < SETTLING_TIME - JITTER,
    }
    return Prepared(samples, fault, track, features(track), silent)
