"""ASAM MDF files, by asammdf: measured channels, and the CAN frames of bus loggers."""

import struct
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from lane_departure.core.errors import InputError
from lane_departure.inputs.number_cells import parse_numbers
from lane_departure.logs.recordings.channels import Channel, Listed, named_samples
from lane_departure.logs.recordings.formats.can_logs import Frames
from lane_departure.logs.recordings.formats.detection import damaged, unpacked
from lane_departure.logs.units import UNITS, unit_name

Place = tuple[int, int]
"""A channel's group, and its position in that."""
_FRAME = "CAN_DataFrame"
_IS_BUS_EVENT, _ALL_INVALID, _BY_TIME = 0b10, 0b1, 1  # as the standard numbers them
_BLOCK = struct.Struct("<4s4xQQ")  # a block's kind, its length, and its count of links
_HEADER_AT = 64
_ENCODINGS = {6: "latin-1", 8: "utf-16-le", 9: "utf-16-be"}  # of text, by its data type


class MdfFile(ExitStack):
    def __init__(self, path: Path, has_dbc: bool) -> None:
        """Without a DBC of the user's, one that the file carries decodes its CAN frames."""
        from asammdf import MDF

        super().__init__()
        self._path = path
        plain = unpacked(path, Path(self.enter_context(tempfile.TemporaryDirectory())))
        if not _is_whole(plain):
            raise damaged(path, "MDF")
        self._file: Any = self.enter_context(MDF(plain, process_bus_logging=not has_dbc))
        self.start: float = self._file.header.start_time.timestamp()
        self.frame_groups = [
            number
            for number, group in enumerate(self._file.groups)
            if group.channel_group.cycles_nr and _FRAME in (c.name for c in group.channels)
        ]

    def listed(self) -> Iterator[tuple[Listed, Place]]:
        groups = self._file.groups
        filled = {
            c.name for group in groups if group.channel_group.cycles_nr for c in group.channels
        }
        for number, group in enumerate(groups):
            if getattr(group.channel_group, "flags", 0) & _IS_BUS_EVENT:
                continue
            group_name = getattr(group.channel_group, "acq_name", "")
            # A group without a name is known by what else it holds.
            company = group_name or crc32(" ".join(c.name for c in group.channels).encode())
            seen: defaultdict[str, int] = defaultdict(int)
            for index, channel in enumerate(group.channels):
                is_empty_twin = channel.name in filled and not group.channel_group.cycles_nr
                if index == self._file.masters_db.get(number) or is_empty_twin:
                    continue
                seen[name := channel.name] += 1
                again = f" ({seen[name]})" if seen[name] > 1 else ""
                source = getattr(channel.source, "name", "") or ""
                owners = filter(None, (group_name, source))
                spellings = [name, *(f"{owner}.{name}" for owner in owners)]
                spellings += [f"{name}#{number}{again}"]
                unit = self._file.get_channel_unit(None, number, index)
                yield Listed(spellings, unit, f"{company} {source}{again}"), (number, index)

    def channels(self, places: list[Place], by_time: bool) -> list[Channel]:
        """Unless they are wanted `by_time`, their `time` may be a distance or a count."""
        signals = self._file.select(
            [(None, *place) for place in places], raw=True, copy_master=False, validate=False
        )
        channels = []
        for (number, index), signal in zip(places, signals, strict=True):
            group = self._file.groups[number]
            if len(signal) != group.channel_group.cycles_nr:
                raise damaged(self._path, "MDF")
            invalid = signal.invalidation_bits
            if getattr(group.channels[index], "flags", 0) & _ALL_INVALID:
                invalid = np.ones(len(signal), dtype=bool)
            encoding = _ENCODINGS.get(group.channels[index].data_type, "utf-8")
            seconds = self._seconds(number, signal.name) if by_time else 1
            time = signal.timestamps if seconds == 1 else signal.timestamps * seconds
            channels.append(Channel(time, *_values(signal, invalid, encoding)))
        return channels

    def frames(self, is_wanted: Callable[[int], bool]) -> Frames:
        parts = []
        for number in self.frame_groups:
            signal = self._file.get(_FRAME, number)
            fields = {n.rpartition(".")[2]: signal.samples[n] for n in signal.samples.dtype.names}
            flagged = fields["ID"].astype(np.int64)
            which, ids = pd.factorize(flagged & 0x1FFF_FFFF)
            on_bus, buses = pd.factorize(fields.get("BusChannel", np.ones(len(which))).astype(int))
            frames = Frames(
                signal.timestamps,
                ids[which],
                (fields.get("IDE", 0) != 0) | (flagged > 0x7FF),
                buses.astype(str).astype(object)[on_bus],
                fields["DataLength"].astype(np.int64),
                fields["DataBytes"].reshape(len(which), -1),
            )
            parts.append(frames.take(np.array([*map(is_wanted, ids.tolist())], bool)[which]))
        joined = Frames.joined(parts)
        return joined.take(np.argsort(joined.time, kind="stable"))

    def _seconds(self, number: int, name: str) -> float:
        """In one unit of a group's master channel, which may also be a distance or an angle."""
        index = self._file.masters_db.get(number)
        if index is not None:
            kind = getattr(self._file.groups[number].channels[index], "sync_type", _BY_TIME)
            unit = unit_name(self._file.get_channel_unit(None, number, index)) or "s"
            if kind == _BY_TIME and unit in UNITS["time"]:
                return UNITS["time"][unit]
        raise InputError("drives.error.not_by_time", file=self._path.name, name=name)


def _values(signal: Any, invalid: Any, encoding: str) -> tuple[np.ndarray, pd.Categorical | None]:
    samples = signal.samples
    conversion = signal.conversion
    is_text = samples.dtype.kind in "SUO"
    texts = getattr(conversion, "referenced_blocks", {})
    declared = [_text(text) for text in texts.values() if isinstance(text, bytes)]
    names = None
    if samples.ndim > 1 or samples.dtype.names:  # An array or a structure is no one reading.
        numbers = np.full(len(samples), np.nan)
    elif is_text:
        distinct, which = np.unique(samples, return_inverse=True)
        words = [_text(text, encoding) for text in distinct.tolist()]
        numbers = parse_numbers(pd.Series(words, dtype="str"), "point")[0][which]
        names = named_samples(words, which, [])
    elif texts:
        which, distinct = pd.factorize(samples, use_na_sentinel=False)
        meanings = conversion.convert(distinct, as_object=True).tolist()
        # A named value has no number of its own, so it gets that of the others' scale.
        scale: Any = texts.get("default_addr")
        scaled = scale.convert(distinct) if hasattr(scale, "convert") else distinct
        scaled = scaled if scaled.dtype.kind in "fiu" else distinct
        pairs = zip(scaled.tolist(), meanings, strict=True)
        numbers = np.array([n if isinstance(m, bytes) else m for n, m in pairs], float)[which]
        labels = [_text(m) if isinstance(m, bytes) else None for m in meanings]
        names = named_samples(labels, which, declared)
    else:
        numbers = np.asarray(conversion.convert(samples) if conversion else samples, np.float64)
    if invalid is not None and invalid.any():
        numbers = np.where(invalid, np.nan, numbers)
        if names is not None:
            names = pd.Categorical.from_codes(np.where(invalid, -1, names.codes), names.categories)
    return numbers, names


def _text(raw: bytes | str, encoding: str = "utf-8") -> str:
    if isinstance(raw, bytes):  # NumPy drops the last zero of UTF-16.
        raw = (raw + b"\0" * (len(raw) % 2)).decode(encoding, "replace")
    return raw.partition("\0")[0].strip()


def _is_whole(path: Path) -> bool:
    """Whether each link of an MDF4 file leads to a whole block. asammdf would skip the rest."""
    size = path.stat().st_size
    waiting = [_HEADER_AT]
    seen = {0}
    with path.open("rb") as stream:
        start = stream.read(9)
        if not start.endswith(b"4"):
            return size > _HEADER_AT
        while waiting:
            if (address := waiting.pop()) in seen:
                continue
            seen.add(address)
            if address + _BLOCK.size > size:
                return False
            stream.seek(address)
            kind, length, links = _BLOCK.unpack(stream.read(_BLOCK.size))
            is_growing = start.startswith(b"UnFin") and kind == b"##DT"  # Its length is not final.
            end = address + max(0 if is_growing else length, _BLOCK.size + 8 * links)
            if not kind.startswith(b"##") or end > size:
                return False
            waiting += struct.unpack(f"<{links}Q", stream.read(8 * links))
    return True
