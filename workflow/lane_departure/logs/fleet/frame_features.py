"""Adds to the frames what a trained system sees, and what one learns to predict."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Columns, Floats, joined
from lane_departure.logs.drives.features import FEATURES, SLOPES, features, lane_offset
from lane_departure.logs.drives.lane_track import SETTLING_TIME, segment_ends
from lane_departure.logs.drives.preparation import FRAME_INTERVAL
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.fleet.drive_tables import each_drive

# Every frame has its speed already.
_ADDED = [name for name in (*FEATURES, "side", *SLOPES) if name != "speed"]
_ADDED += ["offset_ahead", "least_margin"]


def with_features(frames: pd.DataFrame, tracked: pd.DataFrame, horizon: float) -> pd.DataFrame:
    """Return the `frames` with the columns of `features`, and two that look `horizon` s ahead.

    - `offset_ahead` is the offset one horizon later, towards the present near line.
    - `least_margin` is the least margin until then.

    All are NaN in a frame that only a reference saw. `frames` and `tracked` are the tables of
    those names, for the same drives.
    """
    parts = [_of_drive(samples, horizon) for _, samples in each_drive(tracked)]
    columns = {name: np.full(len(frames), np.nan) for name in _ADDED}
    if parts:
        is_by_camera = frames["since"].notna().to_numpy()
        for name, values in joined(parts).items():
            columns[name][is_by_camera] = values
    return pd.concat([frames, pd.DataFrame(columns, frames.index, copy=False)], axis="columns")


def _of_drive(tracked: Columns, horizon: float) -> Columns:
    """Return the added columns for those of one drive's `tracked` samples that are frames."""
    is_frame = tracked["is_frame"]
    columns = features(tracked, is_frame)
    position = {
        name: tracked[name][is_frame] for name in ("time", "since", "margin_left", "margin_right")
    }
    columns["offset_ahead"] = _offset_ahead(tracked, columns["side"], horizon)
    columns["least_margin"] = _least_margin(position, horizon)
    return {name: columns[name] for name in _ADDED}


def _offset_ahead(tracked: Columns, side: Floats, horizon: float) -> Floats:
    """Return each frame's offset one horizon later, towards its `side` (1 is left, -1 right).

    It is NaN if the segment has only just begun, or ends before then.
    """
    is_frame = tracked["is_frame"]
    time = tracked["time"][is_frame]
    offset = np.interp(time + horizon, tracked["time"], lane_offset(tracked))
    is_tracked_ahead = segment_ends(tracked)[is_frame] >= time + horizon - JITTER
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
