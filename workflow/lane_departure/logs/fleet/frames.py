"""Turns drives into frames: what a system would know ten times a second, and what followed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Columns, Floats, Mask, Tables, stacked
from lane_departure.core.errors import InputError
from lane_departure.logs.drives.account import drive_account, readings_by_system
from lane_departure.logs.drives.features import features, lane_offset
from lane_departure.logs.drives.lane_track import SETTLING_TIME, LaneTrack
from lane_departure.logs.drives.preparation import FRAME_INTERVAL, Drive, prepare_drive
from lane_departure.logs.drives.records import as_columns
from lane_departure.logs.drives.switches import is_logged_only_while_on
from lane_departure.logs.drives.timeline import JITTER, pick_spaced
from lane_departure.logs.fleet.copies import is_copied, without_copied_spans
from lane_departure.logs.recordings.reading import drives_in
from lane_departure.logs.recordings.side_tables import Annotations
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.sides import SIDES
from lane_departure.logs.units import WARNING_PREFIX

_POSITION_COLUMNS = ("time", "since", "margin_left", "margin_right")
# These are the values of a frame in which no system is active.
_INACTIVE = {"on_duty": False, "used": False, "departure": 0}


class _Span(NamedTuple):
    """A time in which a logged warning system was on for one side."""

    model: str
    side: int
    start: float
    end: float


def label_drives(
    samples: pd.DataFrame, settings: DriveSettings, notes: Annotations | None = None
) -> Tables:
    """Return the tables `frames`, `excursions`, `logged_alarms`, `account` and `readings`.

    `samples` holds all the rows of some drives as they were read, each with its `drive` and
    `vehicle`. `notes` holds their listed lane changes and their review.
    """
    notes = notes or Annotations()
    frames = []
    excursions = {}
    alarms = {}
    accounts = {}
    readings = {}
    for name, vehicle, logged in drives_in(samples):
        changes, review = notes.of(name)
        drive = prepare_drive(name, logged, settings, changes, review)
        excursions[name] = drive.excursions
        alarms[name] = logged_alarms(drive)
        accounts[name] = drive_account(drive, settings, name in settings.skip_drives)
        readings[name] = readings_by_system(drive, settings)
        if _has_usable_samples(drive.camera) or _has_usable_samples(drive.reference):
            frames.append(frames_of(drive, settings).assign(drive=name, vehicle=vehicle))
    return {
        "frames": pd.concat(frames) if frames else pd.DataFrame(),
        "excursions": stacked(excursions, "drive"),
        "logged_alarms": stacked(alarms, "drive"),
        "account": stacked(accounts, "drive"),
        "readings": stacked(readings, "drive"),
    }


def _has_usable_samples(track: LaneTrack | None) -> bool:
    return track is not None and bool(track.usable.any())


def frames_of(drive: Drive, settings: DriveSettings) -> pd.DataFrame:
    """Return the frames of one drive, indexed like the rows that they were taken from.

    A system sees the features and these columns, all by the camera:

    - `time`, `margin_left` and `margin_right`, and `since`, the start of the frame's segment.
    - `signalling`, the sides that are signalled, and `on_duty`, whether a system is active.

    These columns look ahead, and serve to learn from:

    - `departure` is 1 if a departure follows within the horizon.
    - `used` says that the models learn from the frame.
    - `offset_ahead` is the offset one horizon later, towards the present near line.
    - `least_margin` is the least margin until then.

    These columns serve to judge a system. They come from the reference, if there is one:

    - `truth_since` is the start of the segment.
    - `smooth_left` and `smooth_right` are the smoothed margins.
    - `seen_left` and `seen_right` say that the line was seen.
    """
    frames = _camera_frames(drive, settings)
    if drive.reference:
        frames = _merge_frames(frames, _reference_only_frames(drive.reference, drive.camera))
    truth = drive.reference or drive.camera
    for_judging = _truth_columns(truth, frames["time"].to_numpy())
    return pd.concat([frames, pd.DataFrame(for_judging, frames.index)], axis="columns")


def _camera_frames(drive: Drive, settings: DriveSettings) -> pd.DataFrame:
    """Return the frames in which the camera saw the lines, without the columns for judging."""
    camera = drive.camera
    tracked = camera.tracked
    is_frame = drive.is_frame
    feature_columns = features(tracked, is_frame)
    if not len(tracked["time"]):
        names = [
            *_POSITION_COLUMNS,
            "offset_ahead",
            "least_margin",
            *feature_columns,
            *_INACTIVE,
            "signalling",
        ]
        return pd.DataFrame(columns=names, dtype=float)
    position = {name: tracked[name][is_frame] for name in _POSITION_COLUMNS}
    outcomes = {
        "signalling": camera.signalling[is_frame],
        "on_duty": camera.system_active[is_frame],
        "used": drive.is_used[is_frame],
        "departure": drive.departure_ahead[is_frame].astype(int),
        "offset_ahead": _offset_ahead(camera, is_frame, feature_columns["side"], settings.horizon),
        "least_margin": _least_margin(position, settings.horizon),
    }
    return pd.DataFrame(position | feature_columns | outcomes, tracked["row"][is_frame])


def _offset_ahead(camera: LaneTrack, is_frame: Mask, side: Floats, horizon: float) -> Floats:
    """Return each frame's offset one horizon later, towards its `side` (1 is left, -1 right).

    It is NaN if the segment has only just begun, or ends before then.
    """
    tracked = camera.tracked
    time = tracked["time"][is_frame]
    offset = np.interp(time + horizon, tracked["time"], lane_offset(tracked))
    is_tracked_ahead = camera.segment_end[is_frame] >= time + horizon - JITTER
    is_settled = time - tracked["since"][is_frame] >= SETTLING_TIME - JITTER
    return np.where(is_tracked_ahead & is_settled, side * offset, np.nan)


def _least_margin(frames: Columns, horizon: float) -> Floats:
    """Return the closest that the car comes to either line after each frame, within the horizon.

    Only the frame's own segment counts. A frame that no other follows so soon keeps its own margin.
    """
    time = frames["time"]
    segment_start = frames["since"]
    margin = np.minimum(frames["margin_left"], frames["margin_right"])
    least: Floats = np.full(len(time), np.inf)
    # Frames may be closer than FRAME_INTERVAL, so allow for twice as many within the horizon.
    most_frames = int(2 * horizon / FRAME_INTERVAL)
    for shift in range(1, min(len(time), most_frames)):
        # Of four frames, the shift 2 pairs those number 0 and 1 with those number 2 and 3.
        now = slice(None, -shift)
        later = slice(shift, None)
        is_within_horizon = time[later] - time[now] <= horizon + JITTER
        is_same_segment = segment_start[later] == segment_start[now]
        counts = is_within_horizon & is_same_segment
        least[now] = np.where(counts, np.minimum(least[now], margin[later]), least[now])
    return np.where(np.isinf(least), margin, least)


def _reference_only_frames(reference: LaneTrack, camera: LaneTrack) -> pd.DataFrame:
    """Return the frames in which only the reference saw the lines.

    No system acts on these, but all are judged there.
    """
    tracked = reference.tracked
    is_frame = pick_spaced(tracked["time"], FRAME_INTERVAL) & ~camera.is_tracking(tracked["time"])
    feature_columns = features(tracked, is_frame)
    columns = {
        "speed": feature_columns["speed"],
        "side": feature_columns["side"],
        "curvature": feature_columns["curvature"],
        "time": tracked["time"][is_frame],
        "signalling": reference.signalling[is_frame],
    }
    return pd.DataFrame(columns | _INACTIVE, tracked["row"][is_frame])


def _merge_frames(by_camera: pd.DataFrame, by_reference: pd.DataFrame) -> pd.DataFrame:
    """Return both sets of frames in time order, with the columns of the camera's."""
    # An empty table would change the other's types.
    filled = [frames for frames in (by_camera, by_reference) if len(frames)]
    merged = pd.concat(filled or [by_camera])
    return merged.reindex(columns=by_camera.columns).sort_values("time", kind="stable")


def _truth_columns(truth: LaneTrack, time: Floats) -> Columns:
    """Return the columns that serve to judge a system, for frames at these times."""
    columns = {"truth_since": truth.values_at(time, truth.tracked["since"])}
    for line in truth.lines:
        raw_margin = truth.values_at(time, truth.tracked[f"margin_{line.side}"])
        smooth_margin, seen = line.margin_at(time, otherwise=raw_margin)
        columns[f"smooth_{line.side}"] = smooth_margin
        columns[f"seen_{line.side}"] = seen
    return columns


def logged_alarms(drive: Drive) -> Columns:
    """Return the `start` and `end` of each span in which a logged `model` was on for a `side`.

    A span goes on across rows without a reading, so that no gap gives an alarm a fresh start.
    """
    samples = drive.camera.samples
    spans = []
    for name, values in samples.items():
        if not name.startswith(WARNING_PREFIX):
            continue
        if is_logged_only_while_on(values):
            values = np.nan_to_num(values)
        is_known = ~np.isnan(samples["time"] + values)
        time = samples["time"][is_known]
        sides_warned = values[is_known].astype(int)
        for side in SIDES.values():
            during = (sides_warned & side) > 0
            spans += _spans(name.removeprefix(WARNING_PREFIX), side, time, during)
    return as_columns(spans, _Span)


def _spans(model: str, side: int, time: Floats, during: Mask) -> list[_Span]:
    """Return a span from the first to the last sample of each run in which `during` is true."""
    # The flags no, yes, yes, no change at the positions 1 and 3, so the run is from 1 to 2.
    changes = np.flatnonzero(np.diff(during, prepend=False, append=False))
    starts = time[changes[0::2]]
    ends = time[changes[1::2] - 1]
    return [_Span(model, side, start, end) for start, end in zip(starts, ends, strict=True)]


def gather_shards(
    shards: Mapping[str, Sequence[pd.DataFrame]], drives: pd.DataFrame, split_by: str
) -> Tables:
    """Return the tables of all drives together, with copied driving left out.

    `tracks` holds all frames, `frames` those to learn from, and `vehicles` a row for each vehicle.
    The other tables of `label_drives` keep their names. From here on, `vehicle` is whatever stays
    together in a split. That is the drive if the settings say so, or if one vehicle made them all.

    Args:
        shards: For each table of `label_drives`, its part from each set of drives.
        drives: The table `log_drives`, with a row for each drive.
        split_by: The setting of that name: "vehicle" or "drive".
    """
    tables = {name: _join_without_copies(name, parts, drives) for name, parts in shards.items()}
    tracks = tables.pop("frames")
    if split_by == "drive" or tracks["vehicle"].nunique() == 1:
        tracks = tracks.assign(vehicle=tracks["drive"])
        drives = drives.assign(vehicle=drives["drive"])
    vehicle_of_drive = drives.set_index("drive")["vehicle"]
    for table in tables.values():
        table["vehicle"] = table["drive"].map(vehicle_of_drive)

    tracks["frame"] = tracks.index
    frames = tracks[tracks["used"]]
    frames = frames.assign(row=np.arange(1, len(frames) + 1))
    # Neither count depends on the horizon, and so the split does not.
    vehicles = tracks.groupby("vehicle")["on_duty"].sum().to_frame("frames")
    vehicles["departures"] = tables["excursions"].groupby("vehicle")["departure"].sum()
    return tables | {
        "tracks": tracks,
        "frames": frames,
        "vehicles": vehicles.fillna(0).reset_index(),
    }


def _join_without_copies(
    name: str, parts: Sequence[pd.DataFrame], drives: pd.DataFrame
) -> pd.DataFrame:
    """Return the parts of the table `name` as one, in order of the drives, without copied rows."""
    table = pd.concat([part for part in parts if len(part.columns)], ignore_index=True)
    if name == "account":
        table = without_copied_spans(table, drives)
        return table.sort_values(["drive", "side", "start"], ignore_index=True)
    if name == "readings":  # Only the account says what counts, so only whole copies need go.
        copied = table["drive"].isin(drives["drive"][drives["copy_of"] != ""])
    elif name == "logged_alarms":
        copied = is_copied(table, drives, "start") & is_copied(table, drives, "end")
    else:
        copied = is_copied(table, drives)
    return table[~copied].sort_values("drive", kind="stable", ignore_index=True)


def require_departures(gathered: Mapping[str, pd.DataFrame], folds: int, width: float) -> None:
    """Raise `InputError` unless the test rows and every fold can each get a vehicle that departs.

    Args:
        gathered: The tables `frames` and `excursions`, as `gather_shards` returns them.
        folds: The number of folds in the cross-validation.
        width: The setting `vehicle_width` in m, which the message quotes.
    """
    frames = gathered["frames"]
    excursions = gathered["excursions"]
    departing = frames[frames["departure"] == 1]
    if departing.empty:
        signalled = (excursions["counted"] & excursions["signalled"]).sum()
        raise InputError("drives.error.no_departures", signalled=signalled, width=width)
    vehicles = departing["vehicle"].nunique()
    drives = departing["drive"].nunique()
    needed = folds + 1
    if vehicles < needed:
        key = "few_vehicles" if drives >= needed else "few_drives"
        raise InputError(f"drives.error.{key}", vehicles=vehicles, drives=drives, needed=needed)
