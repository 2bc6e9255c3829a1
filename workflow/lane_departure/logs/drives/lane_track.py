"""What one sensor, the camera or the reference, saw of a drive."""

from functools import cached_property

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Integers, Mask
from lane_departure.core.contracts import ROW_STATUSES
from lane_departure.logs.drives.cleaning import faults, longest_update_interval, tracked
from lane_departure.logs.drives.coarseness import resolution, update_interval
from lane_departure.logs.drives.crossings import Line
from lane_departure.logs.drives.dropouts import is_stale
from lane_departure.logs.drives.intent import sides_signalled
from lane_departure.logs.drives.timeline import JITTER, last_time
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.sides import BOTH, SIDES

SETTLING_TIME = 0.5  # s of tracked driving inside the lane before a system is on duty
USED = ROW_STATUSES.index("used")
# The lines of such rows are believed, so an excursion among them is listed, though not counted.
LINES_SEEN = [*map(ROW_STATUSES.index, ("no_speed", "slow", "coarse", "used"))]


class LaneTrack:
    def __init__(
        self, samples: Columns, settings: DriveSettings, is_skipped: bool, is_exact: bool = False
    ) -> None:
        """A reference, which `is_exact`, is not checked for frozen or interpolated readings."""
        self.samples = samples
        self._settings = settings
        step = resolution(samples)
        self.update_interval = update_interval(samples, step, may_be_interpolated=not is_exact)
        longest = longest_update_interval(settings)
        if is_exact:
            never_frozen = settings.cleaning.model_copy(update={"frozen_after": np.inf})
            settings = settings.model_copy(update={"cleaning": never_frozen})
        self.fates = fates = faults(samples, settings, step)
        """For each sample, its place in ROW_STATUSES."""
        if self.update_interval > longest + JITTER:
            fates[fates == USED] = ROW_STATUSES.index("coarse")
        if is_skipped:
            fates[:] = ROW_STATUSES.index("skipped")
        self.seen: Mask = np.isin(fates, LINES_SEEN)
        self.usable: Mask = fates == USED
        self.track = tracked(samples, self.usable, settings)
        """The usable samples at their own rate. The properties below have a value for each."""
        self.lines: list[Line] = []
        """Each line as it is known afterwards, for judging."""
        for side in SIDES:
            fresh = self.seen.copy()
            seen = self.seen
            time = samples["time"][seen]
            line = samples[side][seen]
            fresh[seen] = ~is_stale(time, line, step, settings.cleaning)
            is_same = (fresh == self.usable).all()
            self.lines.append(
                Line(self.track if is_same else tracked(samples, fresh, settings), side)
            )

    @cached_property
    def signalling(self) -> Integers:
        sides = sides_signalled(self.samples, self.track["time"], self._settings.signal_memory)
        return sides * (self._settings.signalled == "intended")

    @cached_property
    def is_over(self) -> Mask:
        return np.asarray((self.track["margin_left"] < 0) | (self.track["margin_right"] < 0))

    @cached_property
    def is_settled(self) -> Mask:
        time = self.track["time"]
        segment_start = self.track["since"]
        inside_for = time - np.maximum(segment_start, last_time(time, self.is_over))
        return np.asarray(inside_for >= SETTLING_TIME - JITTER)

    @cached_property
    def system_active(self) -> Mask:
        """Once the car has been in its lane, until the lines are lost or jump."""
        is_armed = last_time(self.track["time"], self.is_settled) >= self.track["since"]
        return np.asarray((self.signalling != BOTH) & is_armed)

    @cached_property
    def stretch_end(self) -> Floats:
        segment_start = self.track["since"]
        return np.asarray(
            self.track["time"][np.searchsorted(segment_start, segment_start, side="right") - 1]
        )

    def at(self, time: Floats, values: np.ndarray, otherwise: float = np.nan) -> np.ndarray:
        """The latest of the track's `values` at each time, if that lies within a stretch."""
        latest = np.searchsorted(self.track["time"], time, side="right") - 1
        is_tracked = time <= np.append(self.stretch_end, -np.inf)[latest]
        return np.where(is_tracked, np.append(values, otherwise)[latest], otherwise)

    def sees(self, time: Floats) -> Mask:
        return np.asarray(~np.isnan(self.at(time, self.track["since"])))
