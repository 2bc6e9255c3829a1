"""Spoils a synthetic log in the ways that real ones are spoilt.

Each function returns a new log. None hides the first or the last row, so the log still shows how
long the drive took.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.random import Generator

from lane_departure.core.arrays import Mask
from lane_departure.logs.simulation.routes import Span
from lane_departure.logs.simulation.sensor import smooth_noise

_UNSURE_WANDER = 0.8  # m; often enough to put the line under the car
_UNSURE_PACE = 1.5  # s that the wander takes to change
_EXIT_WIDTH = 3.0  # m by which a line has veered off when the tracker gives it up


def blank(log: pd.DataFrame, columns: Sequence[str], spans: Iterable[Span]) -> pd.DataFrame:
    """Return the log without readings of the `columns` in the `spans`. "left" loses that line."""
    is_blank = _is_within(log, spans)
    return log.assign(**{name: log[name].mask(is_blank) for name in columns})


def cut_rows(log: pd.DataFrame, spans: Iterable[Span]) -> pd.DataFrame:
    """Return the log of a logger that wrote nothing in the `spans`."""
    return log[~_is_within(log, spans)].reset_index(drop=True)


def drop_single_rows(log: pd.DataFrame, share: float, rng: Generator) -> pd.DataFrame:
    """Return the log of a logger that loses each row with the probability `share`."""
    is_kept = rng.random(len(log)) >= share
    is_kept[[0, -1]] = True
    return log[is_kept].reset_index(drop=True)


def unsure_line(
    log: pd.DataFrame, side: str, spans: Iterable[Span], rng: Generator, confidence: float = 0.0
) -> pd.DataFrame:
    """Return the log with one line wandering about in the `spans`, at a low `confidence`."""
    is_unsure = _is_within(log, spans)
    wander = smooth_noise(rng, log["time"].to_numpy(), _UNSURE_WANDER, _UNSURE_PACE)
    log = log.copy()
    log.loc[is_unsure, side] += wander[is_unsure]
    log.loc[is_unsure, f"confidence_{side}"] = confidence
    return log


def frozen_line(log: pd.DataFrame, side: str, spans: Iterable[Span]) -> pd.DataFrame:
    """Return the log with one line repeating its last reading throughout each of the `spans`."""
    is_frozen = _is_within(log, spans)
    last_readings = log[side].mask(is_frozen).ffill()
    return log.assign(**{side: log[side].mask(is_frozen, last_readings)})


def pass_exits(log: pd.DataFrame, side: str, spans: Iterable[Span]) -> pd.DataFrame:
    """Return the log with one line following an exit in each span, and then leaping back."""
    log = log.copy()
    for span in spans:
        progress = (log["time"] - span.start) / (span.end - span.start)
        log[side] += _EXIT_WIDTH * progress.where(_is_within(log, [span]), 0.0)
    return log


def bias_gyro(log: pd.DataFrame, degrees_per_second: float) -> pd.DataFrame:
    """Return the log with a yaw rate that always reads too high by so much."""
    return log.assign(yaw_rate=log["yaw_rate"] + np.radians(degrees_per_second))


def _is_within(log: pd.DataFrame, spans: Iterable[Span]) -> Mask:
    """Return for each row whether it lies in a span. The first and the last never do."""
    time = log["time"].to_numpy()
    is_within = np.zeros(len(time), dtype=bool)
    for span in spans:
        is_within |= (time >= span.start) & (time < span.end)
    is_within[[0, -1]] = False
    return is_within
