"""One drive's samples to labelled frames, with a reason for every sample that is left out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.crossings import find_excursions
from lane_departure.logs.features import lane_offset
from lane_departure.logs.preparation import SETTLING_TIME, prepare_drive
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.timeline import JITTER, next_time, spaced

FRAME_INTERVAL = 0.1  # s; closer frames are near copies, and would only make the models slow


@dataclass(frozen=True)
class Drive:
    fate: "pd.Series[str]"
    """For every sample, "used" or why not."""
    track: pd.DataFrame
    """The believed samples at their own rate."""
    frames: pd.DataFrame
    """Believed samples at most 10 a second. Those `used` are modelled; all are forecast."""
    excursions: pd.DataFrame


def label_drive(samples: pd.DataFrame, settings: DriveSettings) -> Drive:
    """Clean a drive, find its crossings, and label each frame by the horizon that follows it."""
    prepared = prepare_drive(samples, settings)
    samples, fate, track = prepared.samples, prepared.faults, prepared.track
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
    reasons = dict(prepared.silent)
    reasons["signalled"] |= coming(intended) & ~departure
    # Calling these frames safe would teach the models that whatever loses the lines is harmless.
    reasons["outcome_unknown"] = ~departure & (~seen_ahead | coming(slice(None)))
    reasons["thinned"] = ~picked
    verdict = np.select(list(reasons.values()), list(reasons), default="used")
    fate[fate == ""] = verdict

    known = prepared.features
    side = known["side"].to_numpy()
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
    frames = pd.concat([position, known, outcomes], axis=1)[picked]
    frames["duration"] = _durations(time[picked], settings)
    names = {name: track[name].iloc[0] for name in ("drive", "vehicle")}
    return Drive(pd.Series(fate, index=samples.index), track, frames, excursions.assign(**names))


def _durations(time: Floats, settings: DriveSettings) -> Floats:
    """The driving time that each frame stands for: the step that led to it, a gap aside."""
    steps = np.diff(time, prepend=-np.inf)
    return np.where(steps <= settings.cleaning.max_gap + JITTER, steps, 0)
