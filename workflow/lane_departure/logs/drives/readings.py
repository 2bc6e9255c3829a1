"""Finds the times in which a drive's log has readings of a signal, with none missed."""

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.logs.drives.spans import Spans, longest_usual_step
from lane_departure.logs.drives.switches import READ, is_logged_only_while_on, seconds_held
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.settings import Cleaning


def whole_drive(samples: Columns) -> Spans:
    """Return the time from the first of a drive's `samples` to the last."""
    time = samples["time"][~np.isnan(samples["time"])]
    return Spans(time[:1], time[-1:])


def regularly_read(
    read_at: Floats, longest_step: float, samples: Columns, limits: Cleaning
) -> Spans:
    """Return the time between readings that follow each other with none missed.

    Signals have clocks of their own. So one may begin up to `max_age` after the drive, and end as
    long before it.

    Args:
        read_at: The times of the readings in s, in order.
        longest_step: The longest time in s between two readings that shows no missed one.
        samples: All the drive's samples.
        limits: They give `max_age`.
    """
    drive = whole_drive(samples)
    if not len(read_at):
        return Spans.nothing()
    time = np.concatenate([drive.starts, read_at, drive.ends])
    steps = np.diff(time)
    is_read = steps <= longest_step
    is_read[[0, -1]] = steps[[0, -1]] <= max(longest_step, limits.max_age)
    return Spans.of_steps(time, is_read)


def longest_row_step(time: Floats, lane_row: Mask, limits: Cleaning) -> float:
    """Return the longest time in s between rows that is no pause of the logger.

    That goes by how often the lines are usually read. `time` is that of each row, and `lane_row`
    says which rows hold the lines.
    """
    usual_step = longest_usual_step(np.diff(time[lane_row]))
    return min(usual_step or np.inf, limits.max_gap + JITTER)


def logger_running(samples: Columns, limits: Cleaning) -> Spans:
    """Return the time in which a drive's `samples` follow each other without a pause."""
    time = samples["time"]
    longest_step = longest_row_step(time, samples["lane_row"], limits)
    return regularly_read(time[~np.isnan(time)], longest_step, samples, limits)


def switch_known(
    samples: Columns, name: str, limits: Cleaning, longest_step: float = np.inf
) -> Spans:
    """Return the time in which the state of the switch in the column `name` is known.

    If it is logged again and again, steps of over `longest_step` seconds are gaps in any case.
    """
    time = samples["time"]
    values = samples[name]
    if is_logged_only_while_on(values):
        return logger_running(samples, limits)
    is_read = samples[READ + name] & ~np.isnan(time)
    if not is_read.any():
        return Spans.nothing()
    held = seconds_held(time, values, is_read, limits.max_gap)
    if np.isfinite(held):
        return regularly_read(time[is_read], min(held, longest_step), samples, limits)
    # A change may have been lost whenever the logger paused.
    first_reading = time[is_read][:1]
    since_first_reading = Spans(first_reading - limits.max_age, np.array([np.inf]))
    has_time = ~np.isnan(time)
    is_lost = np.isnan(values[has_time]) & (time[has_time] > first_reading)
    after_lost_change = Spans.of_steps(time[has_time], is_lost[:-1])
    return (logger_running(samples, limits) & since_first_reading) - after_lost_change
