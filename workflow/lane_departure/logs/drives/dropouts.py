"""Finds the times at which the tracker did not see a line.

These are known only afterwards, so they serve to judge warnings and not to give them.
"""

from typing import NamedTuple

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.logs.drives.cleaning import ONE_STEP_LIMIT
from lane_departure.logs.drives.records import as_columns
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.settings import Cleaning

# A line that keeps its value for HOLD_TIME, and then moves by more than LEAP, was not measured
# meanwhile.
HOLD_TIME = 0.3  # s
LEAP = 0.1  # m
SHORTEST_DROPOUT = 4.0  # s of lost lines, in which a car can drift over a line and back
MIN_SECONDS_BETWEEN_TEST_RUNS = 15.0  # s from one run to the next, at the least
_SAME_PLACE = 0.02  # m


class Dropout(NamedTuple):
    """A time without lane lines that is long enough to hide a whole excursion."""

    time: float
    """When it began, in s."""
    end: float
    speed: float
    """The car's median speed meanwhile in m/s, or NaN if that is unknown."""


def is_stale(time: Floats, line: Floats, resolution: float, limits: Cleaning) -> Mask:
    """Return, for each reading of one line, whether it repeats a value that the tracker froze at.

    Args:
        time: The time of each reading in s.
        line: The distance to the line at each reading in m.
        resolution: The step in m by which the readings change if they are coarse, else 0.
        limits: They say how long a value may stay, and how far a line may move without a jump.
    """
    moves = np.diff(line, prepend=np.inf)
    is_repeat: Mask = moves == 0
    if not is_repeat.any():
        return is_repeat
    # A hold is a run of equal readings. The readings 1.0, 1.0, 1.2 make two holds, which start at
    # the positions 0 and 2, have the lengths 2 and 1, and end in leaps of 0.2 and inf.
    hold_starts = np.flatnonzero(~is_repeat)
    hold_lengths = np.diff(hold_starts, append=len(line))
    hold_seconds = np.diff(time[hold_starts], append=time[-1])
    leaps = np.abs(np.append(moves[hold_starts[1:]], np.inf))

    ends_in_leap = (hold_seconds >= HOLD_TIME) & (leaps > LEAP) & (leaps <= limits.max_jump)
    is_too_long = hold_seconds > limits.frozen_after + JITTER
    skips_a_step = leaps >= ONE_STEP_LIMIT * resolution
    is_frozen = (ends_in_leap | is_too_long) & skips_a_step
    return np.asarray(is_repeat & np.repeat(is_frozen, hold_lengths))


def find_dropouts(samples: Columns, seen: Mask, frozen: Mask, has_excursion: bool) -> Columns:
    """Return the dropouts of a drive, with a column for each field of `Dropout`.

    Args:
        samples: The drive's rows, as `align_signals` returns them.
        seen: Whether the lines were seen at each sample.
        frozen: Whether each sample has the fate `frozen`.
        has_excursion: Whether the drive has one, and so may be the recording of a test run. Those
            often begin or end without lines, so a dropout must be longer there to count.
    """
    time = samples["time"]
    # A dropout lies between two samples with lines, or between one and an end of the drive.
    timed_rows = np.flatnonzero(~np.isnan(time))
    is_bound = seen.copy()
    is_bound[timed_rows[:1]] = True
    is_bound[timed_rows[-1:]] = True
    bounds = np.flatnonzero(is_bound)

    dropouts = []
    for i in np.flatnonzero(np.diff(time[bounds]) >= SHORTEST_DROPOUT):
        first = bounds[i]
        last = bounds[i + 1]
        is_at_drive_end = not (seen[first] and seen[last])
        could_hide_another_run = time[last] - time[first] >= MIN_SECONDS_BETWEEN_TEST_RUNS
        if has_excursion and is_at_drive_end and not could_hide_another_run:
            continue
        # Lines that resume just where they stood were not frozen: the car kept its place.
        resumes_in_place = seen[last] and _is_same_place(samples["left"], first, last)
        if resumes_in_place and frozen[first:last].any():
            continue
        speeds = samples["speed"][first : last + 1]
        speed = np.nanmedian(speeds) if np.isfinite(speeds).any() else np.nan
        dropouts.append(Dropout(time[first], time[last], float(speed)))
    return as_columns(dropouts, Dropout)


def _is_same_place(line: Floats, first: int, last: int) -> bool:
    """Return whether a line is at sample `last` where it was at `first`.

    The car may be moving again by then, so twice its next move is allowed for.
    """
    following = min(last + 1, len(line) - 1)
    next_move = np.nan_to_num(abs(line[following] - line[last]))
    distance = abs(line[last] - line[first])
    return bool(distance < _SAME_PLACE + 2 * next_move)
