"""Finds out how finely the lane signal is measured: in what steps, and how often."""

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Integers
from lane_departure.logs.drives.cleaning import ONE_STEP_LIMIT, lines_moved
from lane_departure.logs.sides import SIDES

FEWEST_UPDATES = 3  # with fewer, the tracker is dead and has no rate
_ROWS_EXAMINED = 100_000

# These limits tell a tracker with coarse steps.
_ROUNDING = 1e-9  # m; a smaller move is none
_SMALLEST_COARSE_STEP = 0.004  # m
_LARGEST_COARSE_STEP = 0.13  # m
_STEP_TOLERANCE = 0.1  # steps by which a move may differ from a whole number of them
_LEAST_SHARE_IN_STEPS = 0.9  # of the moves

# These limits tell a log that interpolates between slower readings.
_FINEST_PRECISION = 1e-3  # of the line's largest move
_SMALLEST_BEND = 3  # times the precision, so that rounding makes no bend
_FEWEST_BENDS = 6
_MOST_SHARE_BENT = 0.45  # of the rows; noise bends a line nearly everywhere
_BEAT_TOLERANCE = 1.01  # rows by which a bend may miss the regular beat
_MOST_SHARE_OFF_BEAT = 0.2  # of the gaps between bends
_SHORTEST_SPACING = 3.5  # rows from one bend to the next
_SLOPE_BIN = 5  # times the precision; slopes in one such bin count as the same
_FEWEST_SLOPES = 3


def coarse_resolution(samples: Columns) -> float:
    """Return the step in m if the lines in `samples` mostly move by one coarse step, else 0."""
    moves = np.concatenate([_move_sizes(samples[side][:_ROWS_EXAMINED]) for side in SIDES])
    if len(moves) < FEWEST_UPDATES:
        return 0
    step = float(moves.min())
    if not _SMALLEST_COARSE_STEP <= step <= _LARGEST_COARSE_STEP:
        return 0
    steps_moved = moves / step
    is_whole_number = np.abs(steps_moved - steps_moved.round()) < _STEP_TOLERANCE
    moves_in_steps = is_whole_number.mean() > _LEAST_SHARE_IN_STEPS
    if moves_in_steps and np.median(steps_moved) < ONE_STEP_LIMIT:
        return step
    return 0


def update_interval(samples: Columns, resolution: float, may_be_interpolated: bool = True) -> float:
    """Return the typical seconds between new lane readings, or NaN if there are too few.

    That can be longer than the time between rows, since a log may repeat or interpolate readings.

    Args:
        samples: The drive's rows, as `align_signals` returns them.
        resolution: The step in m by which the readings change if they are coarse, else 0.
        may_be_interpolated: Whether to look for signs of interpolation.
    """
    time = samples["time"]
    left = samples["left"]
    right = samples["right"]
    is_complete = ~np.isnan(time + left + right)
    rows = np.flatnonzero(samples["lane_row"] & is_complete)
    has_new_time = np.diff(time[rows], prepend=-np.inf) > 0
    rows = rows[has_new_time]

    is_update = lines_moved(left[rows], right[rows])
    intervals = np.diff(time[rows][is_update])
    if len(intervals) < FEWEST_UPDATES:
        return np.nan
    if resolution:  # A coarse reading that repeats is no older than the others.
        return float(np.median(np.diff(time[rows])))
    typical_interval = float(np.median(intervals))
    if not may_be_interpolated:
        return typical_interval
    examined = rows[:_ROWS_EXAMINED]
    return max(typical_interval, _interpolated_interval(time[examined], left[examined]))


def _move_sizes(line: Floats) -> Floats:
    """Return the size in m of each change from one known reading of a line to the next."""
    moves = np.abs(np.diff(line[~np.isnan(line)]))
    return moves[moves > _ROUNDING]


def _interpolated_interval(time: Floats, line: Floats) -> float:
    """Return the seconds between the readings that a line was interpolated from, or 0 if none.

    An interpolated line runs straight between evenly spaced bends, which are the real readings.
    """
    steps = np.diff(time)
    row_interval = np.median(steps)
    moves = np.diff(line)
    smallest_difference = np.diff(np.unique(line)).min(initial=np.inf)
    precision = max(smallest_difference, _FINEST_PRECISION * np.abs(moves).max())

    slope_changes = np.abs(np.diff(moves / steps))
    is_bent = slope_changes * row_interval > _SMALLEST_BEND * precision
    # A bend between two rows shows in both, so keep the first. The flags no, yes, yes, no belong to
    # the rows 1, 2, 3, 4, and give one bend at row 2.
    follows_bent = np.append(False, is_bent[:-1])
    bends = np.flatnonzero(is_bent & ~follows_bent) + 1
    if len(bends) < _FEWEST_BENDS or is_bent.mean() > _MOST_SHARE_BENT:
        return 0

    # A reading that is in line with its neighbours makes no bend, so a gap can span several beats.
    gaps = np.diff(time[bends])
    spacing = float(np.quantile(gaps, 0.25))
    whole_beats = spacing * np.round(gaps / spacing)
    is_off_beat = np.abs(gaps - whole_beats) > _BEAT_TOLERANCE * row_interval
    is_even = (
        is_off_beat.mean() < _MOST_SHARE_OFF_BEAT and np.median(gaps) < ONE_STEP_LIMIT * spacing
    )
    # A test track's zigzag is regular too, but keeps to one or two slopes.
    has_many_slopes = _count_slopes(moves, bends, precision) >= _FEWEST_SLOPES
    if is_even and has_many_slopes and spacing >= _SHORTEST_SPACING * row_interval:
        return spacing
    return 0


def _count_slopes(moves: Floats, bends: Integers, precision: float) -> int:
    """Return how many clearly different slopes a line has after its bends, whatever their sign."""
    after_bends = np.minimum(bends + 1, len(moves) - 1)
    slope_bins = np.round(np.abs(moves[after_bends]) / (_SLOPE_BIN * precision))
    return len(np.unique(slope_bins))
