"""How finely the lane signal is measured: in what steps, and how often."""

import numpy as np

from lane_departure.core.arrays import Columns, Floats
from lane_departure.logs.drives.cleaning import lines_moved

FEWEST_UPDATES = 3  # with fewer, the tracker is dead and has no rate
_COARSE_STEPS = (0.004, 0.13)  # m
_FEWEST_BENDS = 6
_ROWS_EXAMINED = 100_000


def resolution(samples: Columns) -> float:
    """The step in m, if the lines mostly move by one coarse step at a time; else 0."""
    lines = (samples[side][:_ROWS_EXAMINED] for side in ("left", "right"))
    moves = np.concatenate([np.abs(np.diff(line[~np.isnan(line)])) for line in lines])
    moves = moves[moves > 1e-9]
    if len(moves) < FEWEST_UPDATES or not _COARSE_STEPS[0] <= moves.min() <= _COARSE_STEPS[1]:
        return 0
    counts = moves / (step := float(moves.min()))
    in_steps = np.abs(counts - counts.round()) < 0.1
    return step if in_steps.mean() > 0.9 and np.median(counts) < 1.5 else 0


def update_interval(samples: Columns, step: float, may_be_interpolated: bool = True) -> float:
    """The typical time between new lane readings, which a log may repeat or interpolate."""
    time, left, right = (samples[name] for name in ("time", "left", "right"))
    seen = np.flatnonzero(samples["lane_row"] & ~np.isnan(time + left + right))
    seen = seen[np.diff(time[seen], prepend=-np.inf) > 0]
    steps = np.diff(time[seen][lines_moved(left[seen], right[seen])])
    if len(steps) < FEWEST_UPDATES:
        return np.nan
    if step:  # A reading that repeats is then no older than the others.
        return float(np.median(np.diff(time[seen])))
    seen = seen[:_ROWS_EXAMINED]
    source = _source_interval(time[seen], left[seen]) if may_be_interpolated else 0
    return max(float(np.median(steps)), source)


def _source_interval(time: Floats, line: Floats) -> float:
    """If the line runs straight between evenly spaced bends, their spacing; else 0."""
    steps = np.diff(time)
    moves = np.diff(line)
    resolution = max(np.diff(np.unique(line)).min(initial=np.inf), 1e-3 * np.abs(moves).max())
    bent = np.abs(np.diff(moves / steps)) * np.median(steps) > 3 * resolution
    # A bend between two rows shows in both.
    bends = np.flatnonzero(bent & ~np.append(False, bent[:-1])) + 1
    if len(bends) < _FEWEST_BENDS or bent.mean() > 0.45:
        return 0
    gaps = np.diff(time[bends])
    spacing = float(np.quantile(gaps, 0.25))
    off_beat = np.abs(gaps - spacing * np.round(gaps / spacing)) > 1.01 * np.median(steps)
    # A test track's zigzag is regular too, but keeps to one or two slopes.
    slopes = np.unique(
        np.round(np.abs(moves[np.minimum(bends + 1, len(moves) - 1)]) / (5 * resolution))
    )
    is_even = off_beat.mean() < 0.2 and np.median(gaps) < 1.5 * spacing
    return spacing if is_even and len(slopes) >= 3 and spacing >= 3.5 * np.median(steps) else 0
