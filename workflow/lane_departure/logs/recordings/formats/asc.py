"""The header and the clock of Vector's ASC logs.

python-can parses the frames. It would drop those before time 0, and take the steps of a log with
relative timestamps for times, so it gets each line without its time.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from math import nan

from lane_departure.logs.recordings.starts import unread_start

_EVENT = re.compile(r"\s*(-?\d+[.,]\d+)\s+(.*)")
_BASE = re.compile(r"\s*base +(hex|dec)(?:\s+timestamps +(\w+))?", re.IGNORECASE)
_STATES_DATE = re.compile(r"\s*(date|begin triggerblock) +(\S.*)", re.IGNORECASE)
_DATE = re.compile(
    r"\S+ +(\S+) +(\d+) +(\d+):(\d+):(\d+)\.?(\d*) *([ap]m)? +(\d{4})", re.IGNORECASE
)
# In English and in German, whose März comes in several encodings.
_MONTHS = "jan feb m(a|[^a-z]+)?rz? apr ma[yi] jun jul aug sep o[ck]t nov de[cz]".split()  # noqa: SIM905


class AscClock:
    def __init__(self) -> None:
        self.now = 0.0
        """The time of the last line given out."""
        self._dates: dict[str, float] = {}
        self._counts_from_start = False

    @property
    def start(self) -> float:
        """Of the measurement. BusMaster names no kind of timestamps, and writes the time of day."""
        date = self._dates.get("begin triggerblock", self._dates.get("date", nan))
        return date if self._counts_from_start else nan

    def untimed(self, lines: Iterable[str]) -> Iterator[str]:
        is_relative = False
        for line in lines:
            if event := _EVENT.match(line):
                self.now = float(event[1].replace(",", ".")) + (self.now if is_relative else 0)
                if " TxRq " not in line:  # a request, which is logged again when it is sent
                    yield f"0.0 {event[2]}"
            elif base := _BASE.match(line):
                is_relative = base[2] == "relative"
                self._counts_from_start = bool(base[2])
                yield from (f"base {base[1].lower()}", "no internal events logged")
            elif date := _STATES_DATE.match(line):
                self._dates.setdefault(date[1].lower(), _epoch(date[2].strip()))


def _epoch(text: str) -> float:
    """In this computer's time zone, as python-can reads the date of a BLF file."""
    if found := _DATE.match(text):
        month, day, hour, minute, second, fraction, half, year = found.groups()
        hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
        # Vector writes three digits. python-can leaves out the leading zeros, so .90 is 90 ms.
        seconds = float(f"{second}.{fraction:0>3}")
        for number in (n for n, name in enumerate(_MONTHS, 1) if re.match(name, month.lower())):
            with suppress(ValueError):
                return (
                    datetime(int(year), number, int(day), hours, int(minute)).timestamp() + seconds
                )
    return unread_start(text)
