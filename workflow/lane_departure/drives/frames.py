"""One drive's samples to labelled frames, with a reason for every sample that is left out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.arrays import Floats, Mask
from lane_departure.drives.baselines import baseline_scores
from lane_departure.drives.cleaning import (
    faults,
    in_time_order,
    longest_update_interval,
    tracked,
    update_interval,
)
from lane_departure.drives.crossings import find_excursions, inside_since, is_over, signal_was_on
from lane_departure.drives.features import features, lane_offset
from lane_departure.drives.settings import DriveSettings
from lane_departure.drives.timeline import JITTER, next_time, spaced

FRAME_INTERVAL = 0.1  # s; closer frames are near copies, and would only make the models slow
SETTLING_TIME = 0.5  # s of tracked driving inside the lane before a sample is scored


@dataclass(frozen=True)
class Drive:
    fate: "pd.Series[str]"
    """For every sample, "used" or why not."""
    track: pd.DataFrame
    """The believed samples at their own rate."""
    frames: pd.DataFrame
    """Believed samples at most 10 a second. Those `used` are modelled; all are forecast."""
    excursions: pd.DataFrame


def unscorable(
    samples: pd.DataFrame, track: pd.DataFrame, settings: DriveSettings
) -> dict[str, Mask]:
    """Why a system in the car would give no warning at a believed sample. Uses the past only."""
    time = track["time"].to_numpy()
    signalling = signal_was_on(samples, time, settings)
    return {
        "jump": track["jumped"].to_numpy(),
        "over_line": is_over(track),
        "signalled": signalling & (settings.signalled == "intended"),
        "settling": time - inside_since(track) < SETTLING_TIME - JITTER,
    }


def label_drive(samples: pd.DataFrame, settings: DriveSettings) -> Drive:
    """Clean a drive, find its crossings, and label each frame by the horizon that follows it."""
    samples = in_time_order(samples)
    fate = faults(samples, settings)
    if update_interval(samples) > longest_update_interval(settings) + JITTER:
        fate[fate == ""] = "coarse"
    track = tracked(samples, fate, settings)
    if track.empty:
        return Drive(pd.Series(fate, index=samples.index), track, pd.DataFrame(), pd.DataFrame())

    excursions = find_excursions(samples, track, settings)
    intended = excursions["signalled"] & (settings.signalled == "intended")
    excursions["departure"] = excursions["counted"] & ~intended

    time = track["time"].to_numpy()

    def coming(chosen: "pd.Series[bool] | slice") -> Mask:
        return next_time(time, excursions["time"].to_numpy()[chosen]) <= time + settings.horizon

    departure = coming(excursions["departure"])
    stretch_end = time[np.searchsorted(track["since"], track["since"], side="right") - 1]
    seen_ahead = stretch_end >= time + settings.horizon - JITTER
    picked = spaced(time, FRAME_INTERVAL)
    reasons = unscorable(samples, track, settings)
    reasons["signalled"] |= coming(intended) & ~departure
    # Calling these frames safe would teach the models that whatever loses the lines is harmless.
    reasons["outcome_unknown"] = ~departure & (~seen_ahead | coming(slice(None)))
    reasons["thinned"] = ~picked
    verdict = np.select(list(reasons.values()), list(reasons), default="used")
    fate[fate == ""] = verdict

    known = features(track)
    side = known["side"].to_numpy()
    baselines = baseline_scores(track, side * known["lateral_speed"].to_numpy(), settings.horizon)
    settled = time - track["since"].to_numpy() >= SETTLING_TIME - JITTER
    ahead = side * np.interp(time + settings.horizon, time, lane_offset(track))
    outcomes = pd.DataFrame(
        {
            "used": verdict == "used",
            "departure": departure.astype(int),
            "offset_ahead": np.where(seen_ahead & settled, ahead, np.nan),
        },
        index=track.index,
    )
    position = track[["drive", "vehicle", "time", "margin_left", "margin_right"]]
    frames = pd.concat([position, known, baselines, outcomes], axis=1)[picked]
    frames["duration"] = _durations(time[picked], settings)
    names = {name: track[name].iloc[0] for name in ("drive", "vehicle")}
    return Drive(pd.Series(fate, index=samples.index), track, frames, excursions.assign(**names))


def _durations(time: Floats, settings: DriveSettings) -> Floats:
    """The driving time that each frame stands for: the step that led to it, a gap aside."""
    steps = np.diff(time, prepend=-np.inf)
    return np.where(steps <= settings.cleaning.max_gap + JITTER, steps, 0)
