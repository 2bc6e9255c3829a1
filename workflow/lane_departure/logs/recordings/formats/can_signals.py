"""CAN frames to channels.

cantools decodes each distinct value of each signal once, apart from the rest of its message. That
is quick, and neither overlapping signals nor a short frame can spoil the others.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.core.errors import InputError
from lane_departure.logs.recordings.channels import Channel, Listed, named_samples
from lane_departure.logs.recordings.formats.can_logs import Frames
from lane_departure.logs.recordings.formats.dbc import Definition

_LONGEST_FRAME = 64  # bytes, in CAN FD
_FIRST_BROADCAST = 240  # A J1939 group below this has a destination in its ID.


def listed_signal(definition: Definition) -> Listed:
    in_message = f"{definition.message}.{definition.name}"
    in_file = f"{definition.file.rpartition('.')[0] or definition.file}.{in_message}"
    spellings = (
        definition.name,
        in_message,
        in_file,
        f"{in_file}#{definition.bus or definition.frame_id}",
    )
    return Listed(spellings, getattr(definition.signal, "unit", None) or "")


def parameter_group(ids: Any) -> Any:
    """A J1939 ID without its priority and its addresses."""
    group = (ids >> 8) & 0x3FFFF
    return group - (group & 0xFF) * ((group >> 8) & 0xFF < _FIRST_BROADCAST)


def wanted_ids(definitions: Iterable[Definition]) -> Callable[[int], bool]:
    ids = set()
    groups = set()
    for definition in definitions:
        if definition.fault:
            raise definition.fault
        if definition.is_j1939:
            groups.add(parameter_group(definition.frame_id))
        ids.add(definition.frame_id)
    return lambda frame_id: frame_id in ids or parameter_group(frame_id) in groups


class Decoder:
    def __init__(self, file: str, frames: Frames, buses: Sequence[str]) -> None:
        """`buses` are those to read, or none for all."""
        self._file = file
        self._frames = frames
        self._bus, self._buses = pd.factorize(frames.bus)
        if buses and len(frames.bus) and not set(buses) & set(self._buses):
            raise InputError("drives.error.no_bus", file=file, bus=buses, buses=[*self._buses])
        self._is_read = np.isin(self._buses, buses)[self._bus] if buses else self._bus >= 0
        self._read, self._decoded = np.zeros((2, len(frames.time)), dtype=bool)
        self._rows: dict[tuple[int, bool, str], Integers] = {}

    @property
    def skipped(self) -> Counter[str]:
        """Frames of the messages asked for that gave none of their signals."""
        return Counter(undecoded=int((self._read & ~self._decoded).sum()))

    def buses_of(self, definition: Definition) -> list[str]:
        return sorted(self._buses[np.bincount(self._bus[self._rows_of(definition)]).nonzero()])

    def channel(
        self, definition: Definition, sender: int | None = None, bus: str | None = None
    ) -> Channel:
        rows = self._rows_of(definition)
        if bus is not None:
            rows = rows[self._bus[rows] == list(self._buses).index(bus)]
        elif len(buses := self.buses_of(definition)) > 1:
            where = {"file": self._file, "name": definition.message}
            raise InputError("drives.error.two_buses", buses=buses, **where)
        self._read[rows] = True
        for multiplexer, pages in definition.selectors:
            rows, raw, which = self._raw(multiplexer, rows)
            rows = rows[np.isin(raw, pages)[which]]
        signal = definition.signal
        rows, raw, which = self._raw(signal, rows)
        self._decoded[rows] = True
        numbers = np.array([signal.raw_to_scaled(code, False) for code in raw], dtype=np.float64)
        choices = {code: str(name) for code, name in (signal.choices or {}).items()}
        if signal.is_signed and not signal.is_float:  # Files name -1 as 65535 too.
            whole = 2**signal.length
            choices = {
                code - whole: choices[code] for code in choices if 2 * code >= whole
            } | choices
        if definition.is_j1939:
            numbers[_j1939_unavailable(signal, raw)] = np.nan
            sent = self._from_sender(definition, rows, numbers[which], sender)
            rows = rows[sent]
            which = which[sent]
        names = named_samples([*map(choices.get, raw)], which, [*choices.values()])
        return Channel(self._frames.time[rows], numbers[which], names)

    def _rows_of(self, definition: Definition) -> Integers:
        if (key := (definition.frame_id, definition.is_extended, definition.bus)) not in self._rows:
            ids = self._frames.id
            wanted = definition.frame_id
            if definition.is_j1939:
                ids = parameter_group(ids)
                wanted = parameter_group(wanted)
            is_alike = self._frames.is_extended == definition.is_extended
            if definition.bus:
                is_alike &= (self._buses == definition.bus)[self._bus]
            self._rows[key] = np.flatnonzero((ids == wanted) & is_alike & self._is_read)
        return self._rows[key]

    def _raw(self, signal: Any, rows: Integers) -> tuple[Integers, list[Any], Integers]:
        """The rows that are long enough, the signal's distinct raw values, and each row's."""
        from cantools.database import Message, Signal

        def alone(only: Any, length: int) -> Any:
            return Message(1, "M", length, [only], strict=False, unused_bit_pattern=0)

        place = "s", signal.start, signal.length, signal.byte_order
        ones = alone(Signal(*place), _LONGEST_FRAME).encode({"s": 2**signal.length - 1}, False)
        first, *_, last = np.flatnonzero(mask := np.frombuffer(ones, "u1")).repeat(2).tolist()
        rows = rows[self._frames.length[rows] > last]
        if not len(rows):
            return rows, [], rows
        keys = np.zeros(len(rows), dtype=np.uint64)
        for byte in range(first, last + 1):  # 64 bits in 9 bytes wrap round, and lose nothing.
            keys = (keys << 8 | keys >> 56) | (self._frames.data[rows, byte] & mask[byte])
        which, distinct = pd.factorize(keys)
        examples = np.empty(len(distinct), dtype=np.int64)
        examples[which] = rows
        decode = alone(Signal(*place, signal.is_signed, None, None, signal.conversion), last + 1)
        payloads = map(bytes, self._frames.data[examples, : last + 1])
        return rows, [decode.decode(data, False, False)["s"] for data in payloads], which

    def _from_sender(
        self, definition: Definition, rows: Integers, numbers: Floats, sender: int | None
    ) -> Mask:
        """The address that is asked for; else the DBC's own; else the only one with values."""
        addresses = self._frames.id[rows] & 0xFF
        own = definition.frame_id & 0xFF
        senders = np.unique(addresses[~np.isnan(numbers)]).tolist()
        is_unclear = own not in senders and len(senders) > 1
        if senders and (is_unclear if sender is None else sender not in senders):
            where = {"file": self._file, "name": definition.name}
            raise InputError("drives.error.two_senders", senders=senders, **where)
        if sender is None:
            sender = senders[0] if len(senders) == 1 else own
        return np.asarray(addresses == sender)


def _j1939_unavailable(signal: Any, raw: list[Any]) -> Mask:
    """J1939 keeps the highest raw values of every parameter for "error" and "not available"."""
    bits = signal.length
    lowest = 0xFE << (bits - 8) if bits >= 8 else 2**bits - 1
    is_reserved = bits > 1 and not (signal.is_signed or signal.is_float)
    own = signal.choices or {}  # A name for the value says what it means instead.
    return np.array([is_reserved and code >= lowest and code not in own for code in raw], bool)
