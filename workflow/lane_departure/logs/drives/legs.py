"""Cuts a very long drive into legs, which are cleaned one after another to bound the memory.

A leg is cleaned together with some minutes on each side of it, which is further than anything looks
ahead or back. It ends where the car is well in the middle of its lane, so that no excursion and no
loss of the lines is cut in two.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.logs.drives.cleaning import USED, sample_fates
from lane_departure.logs.drives.crossings import WELL_INSIDE
from lane_departure.logs.drives.lane_track import SensorTraits
from lane_departure.logs.drives.single_lines import complete_lines
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.units import SECONDS_PER_DAY

MOST_ROWS_UNCUT = 2_000_000  # 5.5 h at 100 Hz
ROWS_PER_LEG = 400_000
_SEARCHED_SHARE = 0.5  # of a leg's rows, at its end, among which its end is chosen
_CONTEXT = 240.0  # s
_NOTE_CONTEXT = 60.0  # s


class Leg(NamedTuple):
    """A part of a drive, from the time `start` in s until just before `end`."""

    start: float = -np.inf
    end: float = np.inf

    @property
    def is_first(self) -> bool:
        """Return whether the drive begins with this leg."""
        return bool(np.isinf(self.start))

    def holds(self, time: Floats) -> Mask:
        """Return whether each `time` lies in the leg. An unknown one lies in the last."""
        is_before_end = (time < self.end) | np.isinf(self.end)
        return np.asarray(~(time < self.start) & is_before_end)

    def with_context(self, samples: Columns) -> Columns:
        """Return the leg's own `samples` and those around them, without copying any."""
        first, after = np.searchsorted(
            samples["time"], [self.start - _CONTEXT, self.end + _CONTEXT]
        )
        rows = slice(first, None if np.isinf(self.end) else after)
        return {name: values[rows] for name, values in samples.items()}

    def is_near(self, time: Floats) -> Mask:
        """Return whether a note at each `time`, such as a mark of the review, bears on the leg."""
        return Leg(self.start - _NOTE_CONTEXT, self.end + _NOTE_CONTEXT).holds(time)


def legs_of(samples: Columns, traits: SensorTraits, settings: DriveSettings) -> list[Leg]:
    """Return the legs of a drive with these aligned `samples`. An ordinary drive is one leg.

    A leg goes on for as long as no sample near its end shows both lines and the car between them.
    """
    row_count = len(samples["time"])
    if row_count <= MOST_ROWS_UNCUT:
        return [Leg()]
    cuts = []
    for end in range(ROWS_PER_LEG, row_count - ROWS_PER_LEG // 2, ROWS_PER_LEG):
        rows = slice(end - int(_SEARCHED_SHARE * ROWS_PER_LEG), end)
        searched = {name: values[rows] for name, values in samples.items()}
        lines = complete_lines(searched, traits.has_confidence, settings.cleaning)
        is_used = sample_fates(lines, settings, traits.resolution) == USED
        is_sure = is_used & lines["measured_left"] & lines["measured_right"]
        # Of three samples in a row that are sure, the second neither begins nor ends a loss.
        room = np.where(is_sure, np.minimum(lines["left"], lines["right"]), -np.inf)
        room = np.minimum(np.minimum(room[:-2], room[1:-1]), room[2:])
        if room.max() > settings.clearance + WELL_INSIDE:
            cuts.append(float(lines["time"][1 + room.argmax()]))
    return [Leg(start, end) for start, end in pairwise([-np.inf, *cuts, np.inf])]


def on_drives_clock(note_times: Floats, samples: Columns) -> Floats:
    """Return the times of some notes, each moved by whole days if only that puts it in the drive.

    A note may give a time of day, while the drive's own time runs on past midnight.
    """
    first = np.fmin.reduce(samples["time"])
    last = np.fmax.reduce(samples["time"])
    moved = first + (note_times - first) % SECONDS_PER_DAY
    is_outside = (note_times < first - _NOTE_CONTEXT) | (note_times > last + _NOTE_CONTEXT)
    return np.where(is_outside & (moved <= last), moved, note_times)
