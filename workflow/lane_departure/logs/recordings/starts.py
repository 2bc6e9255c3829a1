"""Puts the files of one drive on one clock, by the start times that they state."""

import zlib
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask
from lane_departure.core.errors import InputError

_SMALLEST_DATE_SECONDS = 1e8  # A larger time counts from 1970, and not from a file's start.


@dataclass(frozen=True)
class UnparsedStart:
    """A start that a file states in an unknown form, such as a date in French.

    It is no time. All that can be told is whether two files state the same one.
    """

    text: str

    @property
    def code(self) -> float:
        """Return a negative number that stands for the text, and is the same for the same text."""
        return -1.0 - zlib.crc32(self.text.encode())


Start: TypeAlias = float | UnparsedStart
"""When a recording began. A number is in s since 1970, or NaN if the file states no start."""


def start_as_number(start: Start) -> float:
    """Return what the samples' column `start` holds for this `start`.

    That column has room only for numbers, so an unparsed start is stored as its negative code.
    """
    return start.code if isinstance(start, UnparsedStart) else start


def on_one_clock(samples: pd.DataFrame) -> pd.DataFrame:
    """Return the `samples` with each drive's times on one clock, and without the column `start`.

    A row is one sample, whose `time` (s) counts from the `start` of its file. A drive keeps the
    clock of its first file with lane lines. A file with neither a start nor dates is taken to count
    from the same zero.
    """
    if "start" not in samples:
        return samples
    starts = samples["start"].to_numpy()
    samples = samples.drop(columns="start")
    starts = np.where(samples["time"] > _SMALLEST_DATE_SECONDS, 0, starts)
    if np.isnan(starts).all() or (starts == starts[0]).all():
        return samples

    time = samples["time"].to_numpy().copy()
    line_columns = samples.columns.intersection(["left", "offset"])
    has_lines = samples[line_columns].notna().any(axis=1).to_numpy()
    rows_by_drive = samples.groupby(["drive", "vehicle"], observed=True).indices
    for drive_and_vehicle, rows in rows_by_drive.items():
        drive_starts = starts[rows]
        if _cannot_be_aligned(drive_starts):
            raise InputError("drives.error.unread_start", drive=np.array(drive_and_vehicle)[0])
        zero = _zero_of_clock(drive_starts, has_lines[rows])
        if zero is not None:
            time[rows] += np.nan_to_num(drive_starts - zero)
    return samples.assign(time=time)


def _cannot_be_aligned(starts: Floats) -> bool:
    """Return whether the starts of a drive's samples differ, and one of them is unparsed."""
    has_unparsed_start = (starts < 0).any()
    return bool(has_unparsed_start and np.nanmin(starts) != np.nanmax(starts))


def _zero_of_clock(starts: Floats, has_lines: Mask) -> float | None:
    """Return the earliest start of a drive's samples with lane lines, or else of any sample.

    Return None if there is no start to go by.
    """
    candidates = starts[has_lines & (starts >= 0)]
    if not len(candidates):
        candidates = starts[starts > 0]
    return candidates.min() if len(candidates) else None
