"""A value with its 95% interval: the one form in which the code passes either around."""

from math import isnan, nan
from typing import NamedTuple


class Estimate(NamedTuple):
    """A value and the ends of its 95% interval. The ends are NaN where no interval applies."""

    value: float
    low: float = nan
    high: float = nan

    def columns(self, name: str) -> dict[str, float]:
        """Return the three numbers under the keys `name`, `name_low` and `name_high`.

        This is for a table with several estimates in each row. A table with only one calls the
        ends `low` and `high`.
        """
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def spanning(self, other: "Estimate") -> "Estimate":
        """Return this value with an interval that is wide enough to hold that of `other` too."""
        lows = [end for end in (self.low, other.low) if not isnan(end)]
        highs = [end for end in (self.high, other.high) if not isnan(end)]
        return Estimate(self.value, min(lows, default=nan), max(highs, default=nan))
