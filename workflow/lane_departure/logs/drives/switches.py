"""Tells when the state of a switch, such as a warning or the turn signal, is known.

Loggers write a switch in three ways, which its readings tell apart:

- *Again and again*, so that most readings repeat the one before. A missed reading leaves a gap.
- *On change*, so that most do not. Each reading holds until the next.
- *Only while on*, so that it is never read as off. It is off in every other row.
"""

import numpy as np

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.drives.spans import longest_usual_step
from lane_departure.logs.drives.timeline import last_time

READ = "read:"
"""Before a switch's name, this names the column that says in which rows it was read."""
_REPEATS_FOR_A_RATE = 10  # With fewer, the time between them is more likely a gap than a rate.


def is_logged_only_while_on(values: Floats) -> bool:
    """Return whether a switch's `values`, which are NaN between readings, leave out its off state.

    One that is on from the first row was never seen to be blank for off, and so does not count.
    """
    return bool((values > 0).any() and not (values == 0).any() and np.isnan(values[0]))


def seconds_held(time: Floats, values: Floats, is_read: Mask, max_gap: float) -> float:
    """Return for how long a reading of a switch holds: infinity if it is logged on change.

    Args:
        time: The time of each row in s.
        values: The switch's state in each row.
        is_read: Whether each row has a reading.
        max_gap: The result if there are too few readings to show their rate.
    """
    is_repeat = np.diff(values[is_read]) == 0
    if is_repeat.sum() <= (~is_repeat).sum() and is_repeat.sum() < _REPEATS_FOR_A_RATE:
        return np.inf
    if is_repeat.sum() < _REPEATS_FOR_A_RATE:
        return max_gap
    # A change may be sent at once, between the regular readings. So only repeats show the rate.
    return longest_usual_step(np.diff(time[is_read])[is_repeat])


def after_lost_change(values: Floats, is_read: Mask, follows_pause: Mask) -> Mask:
    """Return the rows in which a switch that is logged on change may have changed unrecorded.

    Those are the rows from a pause of the logger to the next reading, if that reading is no change.
    So are the rows from a pause to the end, if the switch was on.

    Args:
        values: The switch's state in each row, as its last reading gave it.
        is_read: Whether each row has a reading.
        follows_pause: Whether rows are missing before each row.
    """
    rows = np.arange(len(values), dtype=float)
    last_reading = last_time(rows, is_read)
    last_pause = last_time(rows, follows_pause)
    # With readings in the rows 0 and 2, the rows 0, 1, 2, 3 come before those number 1, 1, 2, 2.
    next_values = np.append(values[is_read], np.nan)[is_read.cumsum()]
    is_unconfirmed = (next_values == values) | (np.isnan(next_values) & (values > 0))
    return np.asarray((last_pause > last_reading) & is_unconfirmed)
