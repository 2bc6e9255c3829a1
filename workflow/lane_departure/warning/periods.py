"""Periods of time on one side of the lane, and the search for those that lie near a moment."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.sides import SIDES


class Periods(NamedTuple):
    """Periods in any order, which may overlap. Each array has one element for each period."""

    starts: Floats
    """Seconds on the common clock of all drives."""
    ends: Floats
    sides: Integers
    """`LEFT` or `RIGHT`."""

    @classmethod
    def of_excursions(cls, excursions: pd.DataFrame) -> Self:
        """Return a period for each row of `excursions`: the time that the car was over the line."""
        return cls(
            starts=excursions["start_clock"].to_numpy(float),
            ends=excursions["end_clock"].to_numpy(float),
            sides=excursions["side_bit"].to_numpy(np.int64),
        )

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        """Return the periods of all `parts` together."""
        return cls(
            starts=np.concatenate([part.starts for part in parts]),
            ends=np.concatenate([part.ends for part in parts]),
            sides=np.concatenate([part.sides for part in parts]),
        )


class PeriodSearch:
    """Periods that are sorted once, so that many moments can be looked up quickly."""

    def __init__(self, periods: Periods) -> None:
        self._starts: dict[int, Floats] = {}
        self._latest_ends: dict[int, Floats] = {}
        for side in SIDES.values():
            on_side = np.flatnonzero(periods.sides == side)
            in_order = on_side[np.argsort(periods.starts[on_side])]
            # A moment after all periods will find this infinite start, and so no period near it.
            self._starts[side] = np.append(periods.starts[in_order], np.inf)
            # A search needs sorted ends, so each is raised to the latest end so far. The periods
            # 0-9, 2-4 and 12-13 get the ends 9, 9 and 13. That adds no time, since 0-9 covers 2-9.
            self._latest_ends[side] = np.maximum.accumulate(periods.ends[in_order])

    def any_within(self, moments: Floats, sides: Integers, seconds: float) -> Mask:
        """Return, for each moment, whether a period is under way then or begins soon after.

        Args:
            moments: Seconds on the common clock.
            sides: For each moment, the side to look at: `LEFT`, `RIGHT` or `BOTH`.
            seconds: How long after the moment the period may begin.
        """
        found = np.zeros(len(moments), dtype=bool)
        for side in SIDES.values():
            first_not_over = np.searchsorted(self._latest_ends[side], moments - JITTER)
            its_start = self._starts[side][first_not_over]
            is_on_side = (sides & side) > 0
            found |= is_on_side & (its_start <= moments + seconds + JITTER)
        return found
