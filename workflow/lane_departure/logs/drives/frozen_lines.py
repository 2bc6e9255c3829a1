"""Finds the readings of a line that only repeat a value at which the tracker froze.

That is known only afterwards, so it serves to judge warnings and not to give them.
"""

import numpy as np

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.drives.cleaning import ONE_STEP_LIMIT
from lane_departure.logs.drives.spans import Spans, longest_usual_step
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.settings import Cleaning

# A line that keeps its value for HOLD_TIME, and then moves by more than LEAP, was not measured
# meanwhile.
HOLD_TIME = 0.3  # s
LEAP = 0.1  # m
_USUAL_HOLDS = 3  # A noisy line that keeps its value this many times as long as usual is frozen.
_SAME_PLACE = 0.02  # m
_MOST_REVERSALS = 0.2  # of a line's moves. Noise reverses its direction more often.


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
    # Noise never repeats itself. But a log may repeat each reading until the tracker's next.
    is_longer_than_usual = hold_seconds >= max(HOLD_TIME, _USUAL_HOLDS * np.median(hold_seconds))
    is_too_long |= is_longer_than_usual & (not resolution and _is_noisy(line))
    skips_a_step = leaps >= ONE_STEP_LIMIT * resolution
    is_frozen = (ends_in_leap | is_too_long) & skips_a_step
    return np.asarray(is_repeat & np.repeat(is_frozen, hold_lengths))


def _is_noisy(line: Floats) -> bool:
    """Return whether a line's readings change their direction more often than a car does."""
    moves = np.diff(line)
    directions = np.sign(moves[moves != 0])
    return len(directions) > 1 and bool((np.diff(directions) != 0).mean() > _MOST_REVERSALS)


def standing_still(time: Floats, line: Floats, resolution: float, limits: Cleaning) -> Spans:
    """Return the time in which a line repeats one value because the car kept its place.

    That happens only to coarse readings, or to a line without noise, as a simulator gives. It must
    move on from just where it stood. A hold at the end of the drive counts only if an earlier does.

    Args:
        time: The time of each reading in s.
        line: The distance to the line at each reading in m.
        resolution: The step in m by which the readings change if they are coarse, else 0.
        limits: They say how long a value may stay before it seems frozen.
    """
    moves = np.diff(line)
    is_repeat = moves == 0
    if not is_repeat.any() or (not resolution and _is_noisy(line)):
        return Spans.nothing()

    longest_step = longest_usual_step(np.diff(time))
    holds = Spans.of_steps(time, is_repeat & (np.diff(time) <= longest_step))
    holds = holds.take(holds.lengths >= limits.frozen_after - longest_step)
    last = np.searchsorted(time, holds.ends)
    same_place = max(_SAME_PLACE, ONE_STEP_LIMIT * resolution)
    sizes = np.append(np.abs(moves), [0, 0])
    # The car is moving again at the step that ends a hold, so that may be twice the next.
    resumes_in_place = sizes[last] < same_place + 2 * sizes[last + 1]
    ends_drive = last == len(time) - 1
    if (resumes_in_place & ~ends_drive).any():
        is_still = resumes_in_place
    else:
        is_still = np.zeros(len(holds), dtype=bool)
    ends = holds.ends + longest_step
    return Spans.merging(holds.starts[is_still], ends[is_still])
