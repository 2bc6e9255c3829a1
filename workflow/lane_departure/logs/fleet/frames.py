"""Drives to frames: what a system in the car would know ten times a second, and what followed."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Columns, Floats, Mask, Tables, stacked
from lane_departure.core.errors import InputError
from lane_departure.logs.drives.features import features, lane_offset
from lane_departure.logs.drives.lane_track import SETTLING_TIME, LaneTrack
from lane_departure.logs.drives.preparation import FRAME_INTERVAL, Drive, prepare_drive
from lane_departure.logs.drives.timeline import JITTER, spaced
from lane_departure.logs.fleet.copies import is_copied
from lane_departure.logs.recordings.reading import drives_in
from lane_departure.logs.recordings.side_tables import Annotations
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.sides import SIDES
from lane_departure.logs.units import WARNING

LOGGING = 0
"""As the side of a logged span: the signal was being logged, whether on or off."""
_OFF_DUTY = {"on_duty": False, "used": False, "departure": 0}


def frames_of(drive: Drive, settings: DriveSettings) -> pd.DataFrame:
    """Indexed like the rows that they were taken from.

    A system sees the camera's `margin_` columns and the features. It is judged by the `smooth_`
    margins, in the stretches that begin at `truth_since`, and its rates are over the `judged`
    frames. Those three come from the reference, if there is one.
    """
    frames = _camera_frames(drive, settings)
    reference = drive.reference
    if reference:
        blind = _blind_frames(reference, drive.camera)
        frames = pd.concat([part for part in (frames, blind) if len(part)] or [frames]).reindex(
            columns=frames.columns
        )
        frames = frames.sort_values("time", kind="stable")
    time = frames["time"].to_numpy()
    truth = reference or drive.camera
    known: Columns = {"truth_since": truth.at(time, truth.track["since"])}
    for line in truth.lines:
        raw = truth.at(time, truth.track[f"margin_{line.side}"])
        smooth, seen = line.at(time, raw)
        known |= {f"smooth_{line.side}": smooth, f"seen_{line.side}": seen}
    # The driving time that each frame stands for: the step that led to it, a gap aside.
    steps = np.diff(time, prepend=-np.inf)
    known["duration"] = np.where(steps <= settings.cleaning.max_gap + JITTER, steps, 0)
    known["judged"] = truth.at(time, truth.system_active, False)
    return pd.concat([frames, pd.DataFrame(known, frames.index)], axis="columns")


def _camera_frames(drive: Drive, settings: DriveSettings) -> pd.DataFrame:
    camera = drive.camera
    marks = drive.marks
    track = camera.track
    picked = marks["frame"]
    time = track["time"]
    segment_start = track["since"]
    known = features(track, picked)
    if not len(time):
        names = (
            "time",
            "since",
            "margin_left",
            "margin_right",
            "offset_ahead",
            "least_margin",
        )
        return pd.DataFrame(columns=[*names, *known, *_OFF_DUTY, "signalling"], dtype=float)
    ahead = np.interp(time[picked] + settings.horizon, time, lane_offset(track))
    seen_ahead = camera.stretch_end >= time + settings.horizon - JITTER
    settled = seen_ahead & (time - segment_start >= SETTLING_TIME - JITTER)
    position = {
        name: track[name][picked] for name in ("time", "since", "margin_left", "margin_right")
    }
    outcomes = {
        "signalling": camera.signalling[picked],
        "on_duty": camera.system_active[picked],
        "used": marks["used"][picked],
        "departure": marks["departure"][picked].astype(int),
        "offset_ahead": np.where(settled[picked], known["side"] * ahead, np.nan),
        "least_margin": _least_margin(position, settings.horizon),
    }
    return pd.DataFrame({**position, **known, **outcomes}, track["row"][picked])


def _blind_frames(reference: LaneTrack, camera: LaneTrack) -> pd.DataFrame:
    """Where only the reference saw the lines. No system acts on these, but all are judged there."""
    track = reference.track
    picked = spaced(track["time"], FRAME_INTERVAL) & ~camera.sees(track["time"])
    known = features(track, picked)
    columns = {name: known[name] for name in ("speed", "side", "curvature")} | {
        "time": track["time"][picked],
        "signalling": reference.signalling[picked],
    }
    return pd.DataFrame(columns | _OFF_DUTY, track["row"][picked])


def _least_margin(frames: Columns, horizon: float) -> Floats:
    """The closest that the car comes to either line, as far as the horizon is tracked."""
    time = frames["time"]
    segment_start = frames["since"]
    margin = np.minimum(frames["margin_left"], frames["margin_right"])
    least: Floats = np.full(len(time), np.inf)
    for shift in range(1, min(len(time), int(2 * horizon / FRAME_INTERVAL))):
        now = slice(None, -shift)
        later = slice(shift, None)
        within = (time[later] - time[now] <= horizon + JITTER) & (
            segment_start[later] == segment_start[now]
        )
        least[now] = np.where(within, np.minimum(least[now], margin[later]), least[now])
    return np.where(np.isinf(least), margin, least)


def logged_alarms(drive: Drive) -> Columns:
    """The `start` and `end` of each span in which a logged `model` was on for a `side`."""
    samples = drive.camera.samples
    timed = ~np.isnan(samples["time"])
    time = samples["time"][timed]
    rows = []

    def spans(during: Mask) -> list[Floats]:
        edges = np.flatnonzero(np.diff(during, prepend=False, append=False)).reshape(-1, 2)
        return list(time[edges - np.array([0, 1])])

    for name in (name for name in samples if name.startswith(WARNING)):
        values = samples[name][timed]
        model = name.removeprefix(WARNING)
        for side in SIDES.values():
            rows += [
                (model, side, *span) for span in spans(np.nan_to_num(values).astype(int) & side > 0)
            ]
        # A signal that is logged only while it is on says nothing of when it was being logged.
        is_read = ~np.isnan(values) | ((values > 0).any() and not (values == 0).any())
        rows += [(model, LOGGING, *span) for span in spans(is_read)]
    kinds = {"model": object, "side": np.int64, "start": float, "end": float}
    return {n: np.array([row[i] for row in rows], kinds[n]) for i, n in enumerate(kinds)}


def label_drives(
    samples: pd.DataFrame, settings: DriveSettings, notes: Annotations | None = None
) -> Tables:
    """The `frames`, `excursions`, `logged_alarms` and `dropouts` of whole drives."""
    frames = []
    excursions = {}
    alarms = {}
    blind = {}
    for name, vehicle, logged in drives_in(samples):
        drive = prepare_drive(name, logged, settings, *(notes or Annotations()).of(name))
        excursions[name] = drive.excursions
        alarms[name] = logged_alarms(drive)
        blind[name] = drive.dropouts
        if any(sight and sight.usable.any() for sight in (drive.camera, drive.reference)):
            frames.append(frames_of(drive, settings).assign(drive=name, vehicle=vehicle))
    return {
        "frames": pd.concat(frames) if frames else pd.DataFrame(),
        "excursions": stacked(excursions, "drive"),
        "logged_alarms": stacked(alarms, "drive"),
        "dropouts": stacked(blind, "drive"),
    }


def gather(
    shards: Mapping[str, Sequence[pd.DataFrame]], drives: pd.DataFrame, split_by: str
) -> Tables:
    """All live frames as `tracks`, those to learn from as `frames`, and the rest of each shard.

    From here on `vehicle` is whatever stays together in a split. That is the drive if the
    settings say so, or if one vehicle made all the drives.
    """
    joined = {}
    for name, parts in shards.items():
        table = pd.concat([part for part in parts if len(part.columns)], ignore_index=True)
        if name == "logged_alarms":
            copied = is_copied(table, drives, "start") & is_copied(table, drives, "end")
        else:
            copied = is_copied(table, drives)
        joined[name] = table[~copied].sort_values("drive", kind="stable", ignore_index=True)
    tracks = joined.pop("frames")
    drives = drives[drives["copy_of"] == ""]
    if split_by == "drive" or tracks["vehicle"].nunique() == 1:
        tracks, drives = (table.assign(vehicle=table["drive"]) for table in (tracks, drives))
    for table in joined.values():
        table["vehicle"] = table["drive"].map(drives.set_index("drive")["vehicle"])
    tracks["frame"] = tracks.index
    frames = tracks[tracks["used"]].assign(row=lambda used: np.arange(1, len(used) + 1))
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
    frames = gathered["frames"]
    excursions = gathered["excursions"]
    departing = frames[frames["departure"] == 1]
    if departing.empty:
        signalled = (excursions["counted"] & excursions["signalled"]).sum()
        raise InputError("drives.error.no_departures", signalled=signalled, width=width)
    vehicles = departing["vehicle"].nunique()
    drives = departing["drive"].nunique()
    if vehicles <= folds:
        key = "few_vehicles" if drives > folds else "few_drives"
        raise InputError(f"drives.error.{key}", vehicles=vehicles, drives=drives, needed=folds + 1)
