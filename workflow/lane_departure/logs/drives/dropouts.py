"""When the tracker did not see a line, known only afterwards. This serves to judge, not to warn."""

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.settings import Cleaning

# A line that keeps its value for so long, and then leaps so far, had not been measured meanwhile.
HELD, LEAP = 0.3, 0.1  # s, m
HIDES_A_RUN = 4.0  # s of lost lines, in which a car can drift over a line and back
MIN_SECONDS_BETWEEN_TEST_RUNS = 15.0  # s from one run to the next, at the least


def is_stale(time: Floats, line: Floats, step: float, limits: Cleaning) -> Mask:
    """For each reading of one line, whether it only repeats one that the tracker froze at."""
    moves = np.diff(line, prepend=np.inf)
    stale = moves == 0
    if stale.any():
        firsts = np.flatnonzero(~stale)
        seconds = np.diff(time[firsts], append=time[-1])
        leaps = np.abs(np.append(moves[firsts[1:]], np.inf))
        ends_in_jump = (seconds >= HELD) & (leaps > LEAP) & (leaps <= limits.max_jump)
        is_frozen = (ends_in_jump | (seconds > limits.frozen_after + JITTER)) & (
            leaps >= 1.5 * step
        )
        stale &= np.repeat(is_frozen, np.diff(firsts, append=len(line)))
    return np.asarray(stale)


def dropouts(samples: Columns, seen: Mask, frozen: Mask, has_excursion: bool) -> Columns:
    """The `time`, `end` and `speed` of each spell without lines that could hide a whole run.

    A recording of a run often begins or ends without lines, so there it takes a longer spell.
    """
    time = samples["time"]
    line = samples["left"]
    timed = np.flatnonzero(~np.isnan(time))
    bounds_a_spell = seen.copy()
    bounds_a_spell[np.r_[timed[:1], timed[-1:]]] = True
    rows = np.flatnonzero(bounds_a_spell)
    spells = []
    for place in np.flatnonzero(np.diff(time[rows]) >= HIDES_A_RUN):
        first, last = rows[place : place + 2]
        is_at_end = has_excursion and not (seen[first] and seen[last])
        if is_at_end and time[last] - time[first] < MIN_SECONDS_BETWEEN_TEST_RUNS:
            continue
        speeds = samples["speed"][first : last + 1]
        # Lines that resume just where they stood were not frozen: the car kept its place.
        onwards = np.nan_to_num(abs(line[min(last + 1, len(line) - 1)] - line[last]))
        resumes = seen[last] and abs(line[last] - line[first]) < 0.02 + 2 * onwards
        if not (resumes and frozen[first:last].any()):
            speed = np.nanmedian(speeds) if np.isfinite(speeds).any() else np.nan
            spells.append((time[first], time[last], speed))
    return dict(zip(("time", "end", "speed"), np.reshape(spells, (-1, 3)).T, strict=True))
