"""Sets of times, such as all the moments at which a signal was being read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.logs.drives.timeline import JITTER

# A step that is this many times as long as the usual one has missed a reading.
_MISSED_READING = 1.5
# Seconds. Some loggers write their readings in bursts, with pauses of up to this between them.
_LONGEST_BURST_PAUSE = 0.15
_BURST_QUANTILE = 0.9


@dataclass(frozen=True)
class Spans:
    """Spans of time in seconds, which are in order and do not touch each other."""

    starts: Floats
    ends: Floats

    @classmethod
    def merging(cls, starts: Floats, ends: Floats, closer_than: float = 0.0) -> Self:
        """Return the time from any of the `starts` to its element of `ends`, in any order.

        Spans that touch, or are `closer_than` so many seconds, become one.
        """
        order = np.argsort(starts, kind="stable")
        starts = np.asarray(starts, float)[order]
        # The spans 0-9, 2-4 and 12-13 reach to 9, 9 and 13. Only the third starts beyond that.
        reach = np.maximum.accumulate(np.asarray(ends, float)[order])
        begins = starts > np.append(-np.inf, reach[:-1] + closer_than)[: len(starts)]
        is_last = np.roll(begins, -1)
        return cls(starts[begins], reach[is_last])

    @classmethod
    def of_steps(cls, time: Floats, chosen: Mask) -> Self:
        """Return the `chosen` ones of the steps from each `time` to the next."""
        # The steps no, yes, yes, no change at the times number 1 and 3.
        changes = time[np.flatnonzero(np.diff(chosen, prepend=False, append=False))]
        return cls(changes[0::2], changes[1::2])

    @classmethod
    def nothing(cls) -> Self:
        """Return no time at all."""
        return cls(np.empty(0), np.empty(0))

    def __len__(self) -> int:
        return len(self.starts)

    def __or__(self, other: "Spans") -> "Spans":
        """Return the time that lies in either."""
        return Spans.merging(np.append(self.starts, other.starts), np.append(self.ends, other.ends))

    def __and__(self, other: "Spans") -> "Spans":
        """Return the time that lies in both."""
        edges = np.unique(np.concatenate([self.starts, self.ends, other.starts, other.ends]))
        return Spans.of_steps(edges, self.covers(edges[:-1]) & other.covers(edges[:-1]))

    def __sub__(self, other: "Spans") -> "Spans":
        """Return the time that lies in these and not in the other."""
        edges = np.unique(np.concatenate([self.starts, self.ends, other.starts, other.ends]))
        return Spans.of_steps(edges, self.covers(edges[:-1]) & ~other.covers(edges[:-1]))

    @property
    def lengths(self) -> Floats:
        """Return the seconds that each span lasts."""
        return self.ends - self.starts

    def take(self, which: Mask | Integers) -> "Spans":
        """Return the spans that `which` picks."""
        return Spans(self.starts[which], self.ends[which])

    def covers(self, moments: Floats) -> Mask:
        """Return whether each of the `moments` lies in a span, which holds its start but no end."""
        first_not_over = np.searchsorted(self.ends, moments, side="right")
        return np.asarray(np.append(self.starts, np.inf)[first_not_over] <= moments)

    def meets(self, starts: Floats, ends: Floats) -> Mask:
        """Return whether a span overlaps the time from each of the `starts` to its `ends`."""
        first_not_over = np.searchsorted(self.ends, starts, side="right")
        return np.asarray(np.append(self.starts, np.inf)[first_not_over] < ends)

    def seconds_until(self, moments: Floats) -> Floats:
        """Return how many seconds of the spans lie before each of the `moments`."""
        if not len(self):
            return np.zeros(len(moments))
        # For the spans 0-2 and 5-6, the total rises through 0, 2, 2, 3 at the edges 0, 2, 5, 6.
        totals = np.cumsum(self.lengths)
        edges = np.column_stack([self.starts, self.ends]).ravel()
        totals_at_edges = np.column_stack([totals - self.lengths, totals]).ravel()
        return np.asarray(np.interp(moments, edges, totals_at_edges))


class Partition(NamedTuple):
    """Consecutive spans that leave no time out, each with one name."""

    starts: Floats
    ends: Floats
    names: np.ndarray


def first_that_covers(
    layers: Mapping[str, Spans], start: float, end: float, otherwise: str
) -> Partition:
    """Return the time from `start` to `end`, with each part named by the first layer to cover it.

    Args:
        layers: Sets of times by name, in order of precedence.
        start: In seconds.
        end: In seconds.
        otherwise: The name of the time that no layer covers.
    """
    used = {name: spans for name, spans in layers.items() if len(spans)}
    all_edges = [np.array([start, end])]
    for spans in used.values():
        all_edges += [spans.starts, spans.ends]
    edges = np.unique(np.concatenate(all_edges).clip(start, end))

    names = np.full(len(edges) - 1, otherwise, dtype=object)
    for name, spans in reversed(used.items()):
        names[spans.covers(edges[:-1])] = name
    firsts = np.flatnonzero(names != np.append("", names[:-1])[: len(names)])
    return Partition(edges[firsts], np.append(edges[firsts[1:]], end)[: len(firsts)], names[firsts])


def longest_usual_step(steps: Floats) -> float:
    """Return the longest time in s between two readings that shows no missed one.

    `steps` are the seconds between a signal's readings. Without any, the result is 0.
    """
    steps = steps[(steps > 0) & np.isfinite(steps)]
    if not len(steps):
        return 0.0
    typical, longer = np.quantile(steps, [0.5, _BURST_QUANTILE], method="lower")
    burst_pause = min(_MISSED_READING * longer, _LONGEST_BURST_PAUSE)
    return float(max(_MISSED_READING * typical, burst_pause, typical + JITTER))
