"""A value with its 95% interval: the one form in which the code passes either around."""

from math import nan
from typing import NamedTuple


class Estimate(NamedTuple):
    value: float
    low: float = nan
    high: float = nan
    """The ends are NaN where no interval applies."""

    def columns(self, name: str) -> dict[str, float]:
        """For a table with several estimates in each row. One alone keeps `low` and `high`."""
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def spanning(self, other: "Estimate") -> "Estimate":
        """With an interval that holds the other's too."""
        lows = [end for end in (self.low, other.low) if end == end]
        highs = [end for end in (self.high, other.high) if end == end]
        return Estimate(self.value, min(lows, default=nan), max(highs, default=nan))
