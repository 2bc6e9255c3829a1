"""A recording as its maker defines it: signals, each with its own times, unit and value names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.inputs.sheet import Sheet, name_key

CLOCK = "time"
"""The name under which the channels' own times are mapped."""


@dataclass(frozen=True)
class Channel:
    time: Floats
    """In s from the recording's start."""
    numbers: Floats
    """Physical values; NaN where the file marks a sample invalid, or holds only text."""
    names: pd.Categorical | None = None
    """What the file calls each sample, if it names any values. The categories are all its names."""


@dataclass(frozen=True)
class Listed:
    """A channel as the file lists it, before any of it is read."""

    spellings: Sequence[str]
    """Its own name, and then ever fuller ones, such as `Lane.Position` and `Position#0`."""
    unit: str
    place: str = ""
    """What tells it from others of its name, whatever their order in the file."""


@dataclass(frozen=True)
class ChannelList(Sheet):
    """The names and units of a recording's channels, as a table without rows."""

    listed: dict[str, Listed] = field(default_factory=dict)
    """By the shortest spelling that no other channel has."""

    def matches(self, name: str) -> list[str]:
        if name in self.cells.columns:
            return [name]
        exact = [shown for shown, entry in self.listed.items() if name in entry.spellings]
        return exact or [
            shown
            for shown, entry in self.listed.items()
            if name_key(name) in map(name_key, entry.spellings)
        ]

    def own_name(self, column: str) -> str:
        return self.listed[column].spellings[0] if column in self.listed else column


def list_channels(file: str, entries: Sequence[Listed]) -> ChannelList:
    counts = Counter(name for entry in entries for name in set(entry.spellings))
    counts[CLOCK] += 1
    listed = {
        next((name for name in entry.spellings if counts[name] == 1), entry.spellings[-1]): entry
        for entry in entries
    }
    cells = pd.DataFrame(np.empty((0, 1 + len(listed))), columns=[CLOCK, *listed])
    units = {name: entry.unit for name, entry in listed.items()}
    return ChannelList(file, cells, units=units, listed=listed)


def named_samples(
    names: Sequence[str | None], which: np.ndarray, declared: Sequence[str]
) -> pd.Categorical | None:
    """`names` belong to the distinct values, and `which` says for each sample which it has."""
    categories = [name for name in dict.fromkeys([*declared, *names]) if name]
    if not categories:
        return None
    codes = pd.Index(categories).get_indexer(pd.Index(names, dtype=object))
    return pd.Categorical.from_codes(codes[which], pd.Index(categories, dtype="str"))
