"""Decides for each line on its own whether to believe it, and places a line that is not believed.

A tracker often has only one line: the other is worn, unsure, or veers off at an exit. The missing
one is then put at the lane's recent width from the line that is believed. All of this uses only
the present and the past, so warning systems may see the result.
"""

from collections.abc import Mapping

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.logs.drives.timeline import last_time, trailing_mean
from lane_departure.logs.settings import Cleaning
from lane_departure.logs.sides import SIDES

_WIDTH_WINDOW = 10.0  # s over which the lane's width is averaged
_RECENT = 60.0  # s after which a width still places a line, but no longer shows where the car is
_USUAL_LANE_WIDTH = 3.6  # m, until a drive has shown its own


def complete_lines(
    samples: Columns, has_confidence: Mapping[str, bool], limits: Cleaning
) -> Columns:
    """Return the `samples` with both lines wherever one of them is believed.

    Three columns are added. `measured_left` and `measured_right` say that the line's own reading is
    believed. `has_recent_width` says that a placed line rests on a recent width of the lane.
    `has_confidence` says by side whether the drive logs a confidence in that line.
    """
    narrowest, widest = limits.lane_width
    left = samples["left"]
    right = samples["right"]
    is_sure = {side: _is_sure(samples, side, has_confidence[side], limits) for side in SIDES}
    has_both = is_sure["left"] & is_sure["right"]
    width = left + right
    is_width_read = has_both & (width >= narrowest) & (width <= widest) & ~np.isnan(samples["time"])
    has_recent_width = samples["time"] - last_time(samples["time"], is_width_read) <= _RECENT

    # If a lane suddenly seems too wide, the far line has left it.
    is_too_wide = has_both & (width > widest) & has_recent_width
    measured = {
        "left": is_sure["left"] & ~(is_too_wide & (left > right)),
        "right": is_sure["right"] & ~(is_too_wide & (left <= right)),
    }
    completed = samples | {f"measured_{side}": measured[side] for side in SIDES}
    completed["has_recent_width"] = has_recent_width
    if (measured["left"] == measured["right"]).all():
        return completed

    recent_width = _recent_width(samples["time"], width, is_width_read)
    for side, other in (("left", "right"), ("right", "left")):
        can_place = measured[other] & ~measured[side] & (np.abs(samples[other]) <= widest)
        completed[side] = np.where(can_place, recent_width - samples[other], samples[side])
    return completed


def _is_sure(samples: Columns, side: str, has_confidence: bool, limits: Cleaning) -> Mask:
    """Return whether each sample has a reading of the line, with enough confidence.

    If the drive logs a confidence for this line, a sample without one is not sure.
    """
    has_reading: Mask = samples["lane_row"] & ~np.isnan(samples[side])
    if not has_confidence:
        return has_reading
    confidence = samples[f"confidence_{side}"]
    return np.asarray(has_reading & (confidence >= limits.min_confidence))


def _recent_width(time: Floats, width: Floats, is_read: Mask) -> Floats:
    """Return at each sample the lane's mean width in m, up to when both lines were last read."""
    rows = np.flatnonzero(is_read)
    rows = rows[np.diff(time[rows], prepend=-np.inf) > 0]
    if not len(rows):
        return np.full(len(time), _USUAL_LANE_WIDTH)
    drive_start = np.full(len(rows), time[rows[0]])
    means = trailing_mean(time[rows], width[rows], _WIDTH_WINDOW, drive_start)
    # With widths read in the rows 1 and 2, the rows 0, 1, 2, 3 come after 0, 1, 2 and 2 of them.
    readings_so_far = np.searchsorted(rows, np.arange(len(time)), side="right")
    return np.append(_USUAL_LANE_WIDTH, means)[readings_so_far]
