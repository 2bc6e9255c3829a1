"""Describes a recording as its maker does: as signals with their own times, units and names."""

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
    """The samples of one recorded signal. Each array has an element for each sample."""

    time: Floats
    """In s from the recording's start."""
    numbers: Floats
    """Physical values; NaN where the file marks a sample invalid, or holds only text."""
    names: pd.Categorical | None = None
    """What the file calls each sample, if it names any values. The categories are all its names."""


@dataclass(frozen=True)
class ChannelEntry:
    """A channel as the file lists it, before any of it is read."""

    spellings: Sequence[str]
    """Its own name, and then ever fuller ones, such as `Lane.Position` and `Position#0`."""
    unit: str
    identity: str = ""
    """What tells it from others of its name, whatever their order in the file."""

    def is_spelt_like(self, name: str) -> bool:
        """Return whether `name` is one of its spellings, letter case and spaces aside."""
        return any(name_key(spelling) == name_key(name) for spelling in self.spellings)


@dataclass(frozen=True)
class ChannelList(Sheet):
    """The names and units of a recording's channels, as a table without rows."""

    entries: dict[str, ChannelEntry] = field(default_factory=dict)
    """Each channel by its column, which is the shortest spelling that no other channel has."""

    def matches(self, name: str) -> list[str]:
        """Return the columns of the channels that `name` may mean. An exact spelling wins."""
        if name in self.cells.columns:
            return [name]
        exact = [column for column, entry in self.entries.items() if name in entry.spellings]
        if exact:
            return exact
        return [column for column, entry in self.entries.items() if entry.is_spelt_like(name)]

    def own_name(self, column: str) -> str:
        """Return the name of a `column` without what was added to tell it from others."""
        return self.entries[column].spellings[0] if column in self.entries else column


def list_channels(file: str, entries: Sequence[ChannelEntry]) -> ChannelList:
    """Return the list of these channels, after a column for the clock. `file` is for messages."""
    uses: Counter[str] = Counter([CLOCK])
    for entry in entries:
        uses.update(set(entry.spellings))
    by_column = {_shortest_unique_spelling(entry, uses): entry for entry in entries}
    columns = [CLOCK, *by_column]
    cells = pd.DataFrame(np.empty((0, len(columns))), columns=columns)
    units = {column: entry.unit for column, entry in by_column.items()}
    return ChannelList(file, cells, units=units, entries=by_column)


def _shortest_unique_spelling(entry: ChannelEntry, uses: Counter[str]) -> str:
    """Return the first spelling that only this channel uses, or else its fullest."""
    for spelling in entry.spellings:
        if uses[spelling] == 1:
            return spelling
    return entry.spellings[-1]


def named_samples(
    names: Sequence[str | None], value_of_sample: np.ndarray, declared: Sequence[str]
) -> pd.Categorical | None:
    """Return the name of each sample, or None if the channel has no names at all.

    Args:
        names: The name of each distinct value, or None for a value without one.
        value_of_sample: For each sample, the position of its value among the distinct ones.
        declared: All names that the file has for the channel's values, even if they never occur.
    """
    categories = [name for name in dict.fromkeys([*declared, *names]) if name]
    if not categories:
        return None
    codes = pd.Index(categories).get_indexer(pd.Index(names, dtype=object))
    return pd.Categorical.from_codes(codes[value_of_sample], pd.Index(categories, dtype="str"))
