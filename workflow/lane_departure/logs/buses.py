"""Recordings whose channels each have their own clock: MDF4, and CAN logs with their DBC."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError

_SIGNATURES = {
    "mdf": rb"MDF {5}|UnFinMF ",
    "blf": rb"LOGG",
    "asc": rb"(?s)(\xef\xbb\xbf)?(date |base (hex|dec)).*?timestamps",
    "candump": rb"\s*\(\d+\.\d+\) \S+ [0-9A-Fa-f]+#",
}
_BLF_SIZE = struct.Struct("<16xQ")


@dataclass(frozen=True)
class Channel:
    time: Floats
    values: np.ndarray
    words: dict[float, str] = field(default_factory=dict)
    """What the file calls some of the values."""


def bus_format(head: bytes) -> str | None:
    return next((name for name, start in _SIGNATURES.items() if re.match(start, head)), None)


def channel_units(path: Path, kind: str, dbc: Path | None) -> dict[str, str]:
    """Every channel by name, without reading its values."""
    with _plain_faults(path, kind):
        if kind != "mdf":
            return {name: signal.unit or "" for name, (_, signal) in _signals(path, dbc).items()}
        from asammdf import MDF

        with MDF(path) as file:
            return {name: file.get_channel_unit(None, *at) for name, at in _places(file).items()}


def read_channels(path: Path, kind: str, dbc: Path | None, names: list[str]) -> dict[str, Channel]:
    with _plain_faults(path, kind):
        return _read_mdf(path, names) if kind == "mdf" else _read_can(path, kind, dbc, names)


@contextmanager
def _plain_faults(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise InputError("drives.error.needs_extra", file=path.name, kind=kind.upper()) from error
    except (InputError, PermissionError, MemoryError):
        raise
    except Exception as error:  # These libraries raise whatever a broken byte leads them to.
        raise InputError("drives.error.damaged", file=path.name, kind=kind.upper()) from error


def _places(file: Any) -> dict[str, tuple[int, int]]:
    """A name that several groups use is followed by the group's number, as in `speed#2`."""
    places = defaultdict(list)
    for number, group in enumerate(file.groups):
        for index, channel in enumerate(group.channels):
            if index != file.masters_db.get(number):
                places[channel.name].append((number, index))
    return {
        name if len(found) == 1 else f"{name}#{at[0]}": at
        for name, found in places.items()
        for at in found
    }


def _read_mdf(path: Path, names: list[str]) -> dict[str, Channel]:
    from asammdf import MDF

    channels = {}
    with MDF(path) as file:
        places = _places(file)
        for name in names:
            raw = file.get(None, *places[name], raw=True, ignore_invalidation_bits=True)
            if len(raw) != file.groups[places[name][0]].channel_group.cycles_nr:
                raise EOFError(name)
            values, words = _converted(raw)
            if raw.invalidation_bits is not None and values.dtype.kind == "f":
                values = np.where(raw.invalidation_bits, np.nan, values)
            channels[name] = Channel(raw.timestamps, values, words)
    return channels


def _converted(raw: Any) -> tuple[np.ndarray, dict[float, str]]:
    """Physical values. One that the file gives a word for keeps its number, beside that word."""
    if raw.samples.dtype.kind in "SUO":
        return np.char.decode(raw.samples.astype("S"), "utf-8", "replace"), {}
    if raw.conversion is None:
        return raw.samples.astype(np.float64), {}
    distinct, which = np.unique(raw.samples, return_inverse=True)
    meanings = raw.conversion.convert(distinct, as_object=True).tolist()
    pairs = list(zip(distinct.tolist(), meanings, strict=True))
    words = {code: word.decode(errors="replace") for code, word in pairs if isinstance(word, bytes)}
    numbers = [code if code in words else word for code, word in pairs]
    return np.array(numbers, dtype=np.float64)[which], {k: v for k, v in words.items() if v}


def _signals(path: Path, dbc: Path | None) -> dict[str, tuple[Any, Any]]:
    """Each with its message. A name that several messages use is given as `Message.name`."""
    import cantools

    if dbc is None:
        raise InputError("drives.error.needs_dbc", file=path.name)
    try:
        messages = cantools.database.load_file(dbc, database_format="dbc", strict=False).messages
    except cantools.database.UnsupportedDatabaseFormatError as error:
        raise InputError("drives.error.damaged", file=dbc.name, kind="DBC") from error
    pairs = [(message, signal) for message in messages for signal in message.signals]
    names = [signal.name for _, signal in pairs]
    return {
        signal.name if names.count(signal.name) == 1 else f"{message.name}.{signal.name}": pair
        for pair in pairs
        for message, signal in [pair]
    }


def _require_whole(path: Path, kind: str) -> None:
    """The library reads a CAN log that was cut off as if it were whole."""
    size = path.stat().st_size
    with path.open("rb") as stream:
        stated = _BLF_SIZE.unpack(stream.read(_BLF_SIZE.size))[0]
        stream.seek(size - 5)
        last = stream.read().lower()
    if stated > size if kind == "blf" else not last.endswith((b"\n", b"block")):
        raise EOFError(path)


def _read_can(path: Path, kind: str, dbc: Path | None, names: list[str]) -> dict[str, Channel]:
    import can

    signals = {name: pair for name, pair in _signals(path, dbc).items() if name in names}
    wanted = {(m.frame_id, m.is_extended_frame): m for m, _ in signals.values()}
    decoded: dict[str, list[tuple[float, dict[str, float]]]] = defaultdict(list)
    buses = defaultdict(set)
    _require_whole(path, kind)
    readers = {"blf": can.BLFReader, "asc": can.ASCReader, "candump": can.CanutilsLogReader}
    with readers[kind](path) as frames:
        for frame in frames:
            message = wanted.get((frame.arbitration_id, frame.is_extended_id))
            if message and not (frame.is_error_frame or frame.is_remote_frame):
                values = message.decode(
                    bytes(frame.data), decode_choices=False, allow_truncated=True
                )
                decoded[message.name].append((frame.timestamp, values))
                buses[message.name].add(str(frame.channel))
    for name in (name for name in buses if len(buses[name]) > 1):
        raise InputError("drives.error.two_buses", file=path.name, name=name, buses=[*buses[name]])
    channels = {}
    for name, (message, signal) in signals.items():
        readings = [(t, row[signal.name]) for t, row in decoded[message.name] if signal.name in row]
        time, values = np.array(readings, dtype=np.float64).reshape(-1, 2).T
        words = {
            signal.raw_to_scaled(code, decode_choices=False): str(word)
            for code, word in (signal.choices or {}).items()
        }
        channels[name] = Channel(time, values, words)
    return channels
