"""Drives to frames: what a system in the car would know ten times a second, and what followed."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Columns, Floats, Tables
from lane_departure.core.errors import InputError
from lane_departure.logs.features import features, lane_offset
from lane_departure.logs.preparation import FRAME_INTERVAL, SETTLING_TIME, Drive, prepare_drive
from lane_departure.logs.reading import drives_in
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.timeline import JITTER
from lane_departure.logs.units import WARNING

_SPANS = {
    "model": "str",
    "start": "float",
    "end": "float",
    "known_from": "float",
    "known_until": "float",
}


def frames_of(drive: Drive, settings: DriveSettings) -> pd.DataFrame:
    """Indexed like the rows that they were taken from."""
    track, marks = drive.track, drive.marks
    picked, known = marks["frame"], features(track, marks["frame"])
    time, since = track["time"], track["since"]
    ahead = np.interp(time[picked] + settings.horizon, time, lane_offset(track))
    settled = marks["seen_ahead"] & (time - since >= SETTLING_TIME - JITTER)
    position = {
        name: track[name][picked] for name in ("time", "since", "margin_left", "margin_right")
    }
    # The driving time that each frame stands for: the step that led to it, a gap aside.
    steps = np.diff(time[picked], prepend=-np.inf)
    outcomes = {
        **{name: marks[name][picked] for name in ("signalling", "on_duty", "used")},
        "duration": np.where(steps <= settings.cleaning.max_gap + JITTER, steps, 0),
        "departure": marks["departure"][picked].astype(int),
        "offset_ahead": np.where(settled[picked], known["side"] * ahead, np.nan),
        "least_margin": _least_margin(position, settings.horizon),
    }
    return pd.DataFrame({**position, **known, **outcomes}, track["row"][picked])


def _least_margin(frames: Columns, horizon: float) -> Floats:
    """The closest that the car comes to either line, as far as the horizon is tracked."""
    time, since = frames["time"], frames["since"]
    margin = np.minimum(frames["margin_left"], frames["margin_right"])
    least: Floats = np.full(len(time), np.inf)
    for shift in range(1, min(len(time), int(2 * horizon / FRAME_INTERVAL))):
        now, later = slice(None, -shift), slice(shift, None)
        within = (time[later] - time[now] <= horizon + JITTER) & (since[later] == since[now])
        least[now] = np.where(within, np.minimum(least[now], margin[later]), least[now])
    return np.where(np.isinf(least), margin, least)


def logged_alarms(drive: Drive) -> pd.DataFrame:
    """When each logged system was on, and known. One that never was has a row without times."""
    time, found = drive.samples["time"], []
    for name in (name for name in drive.samples if name.startswith(WARNING)):
        values = drive.samples[name][~np.isnan(time)]
        edges = np.flatnonzero(np.diff(values > 0, prepend=False, append=False))
        spans = [(time[first], time[after - 1]) for first, after in edges.reshape(-1, 2)]
        spans = spans or ([] if np.isnan(values).all() else [(np.nan, np.nan)])
        # A signal that is logged only while it is on says nothing of when it was being logged.
        known = time[: len(values)][~np.isnan(values)] if (values == 0).any() else [-np.inf, np.inf]
        found += [(name.removeprefix(WARNING), *span, known[0], known[-1]) for span in spans]
    return pd.DataFrame(found, columns=list(_SPANS)).astype(_SPANS)


def label_drives(
    samples: pd.DataFrame, settings: DriveSettings, intended: Mapping[str, Floats]
) -> Tables:
    """The `frames`, `excursions` and `logged_alarms` of whole drives."""
    found: dict[str, list[pd.DataFrame]] = {"frames": [], "excursions": [], "logged_alarms": []}
    for name, vehicle, logged in drives_in(samples):
        drive = prepare_drive(name, logged, settings, intended.get(name))
        if len(drive.track["time"]):
            own = frames_of(drive, settings), pd.DataFrame(drive.excursions), logged_alarms(drive)
            for tables, table in zip(found.values(), own, strict=True):
                tables.append(table.assign(drive=name, vehicle=vehicle))
    return {name: pd.concat(each) if each else pd.DataFrame() for name, each in found.items()}


def gather(
    shards: Mapping[str, Sequence[pd.DataFrame]], drives: pd.DataFrame, split_by: str
) -> Tables:
    """All live frames as `tracks`, those to learn from as `frames`, and the rest of each shard.

    From here on `vehicle` is whatever stays together in a split. That is the drive if the
    settings say so, or if one vehicle made all the drives.
    """
    drives = drives[drives["copy_of"] == ""]
    joined = {}
    for name, parts in shards.items():
        table = pd.concat([part for part in parts if len(part.columns)], ignore_index=True)
        table = table[table["drive"].isin(drives["drive"])]
        joined[name] = table.sort_values("drive", kind="stable", ignore_index=True)
    tracks = joined.pop("frames")
    if split_by == "drive" or tracks["vehicle"].nunique() == 1:
        tracks, drives = (table.assign(vehicle=table["drive"]) for table in (tracks, drives))
        joined = {name: table.assign(vehicle=table["drive"]) for name, table in joined.items()}
    tracks["frame"] = tracks.index
    frames = tracks[tracks["used"]].assign(row=lambda own: np.arange(1, len(own) + 1))
    # Neither count depends on the horizon, and so the split does not.
    vehicles = tracks.groupby("vehicle")["on_duty"].sum().to_frame("frames")
    vehicles["departures"] = joined["excursions"].groupby("vehicle")["departure"].sum()
    vehicles["seconds"] = drives.groupby("vehicle")["seconds"].sum()
    return joined | {
        "tracks": tracks,
        "frames": frames,
        "vehicles": vehicles.fillna(0).reset_index(),
    }


def require_departures(gathered: Mapping[str, pd.DataFrame], folds: int, width: float) -> None:
    """The test part and every fold each need a vehicle of their own that departs."""
    frames, excursions = gathered["frames"], gathered["excursions"]
    departing = frames[frames["departure"] == 1]
    if departing.empty:
        signalled = (excursions["counted"] & excursions["signalled"]).sum()
        raise InputError("drives.error.no_departures", signalled=signalled, width=width)
    vehicles, drives = departing["vehicle"].nunique(), departing["drive"].nunique()
    if vehicles <= folds:
        key = "few_vehicles" if drives > folds else "few_drives"
        raise InputError(f"drives.error.{key}", vehicles=vehicles, drives=drives, needed=folds + 1)
