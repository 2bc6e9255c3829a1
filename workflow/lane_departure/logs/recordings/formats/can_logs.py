"""The frames of a CAN log, in any format that python-can reads."""

import io
import re
import sqlite3
import struct
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.core.errors import InputError
from lane_departure.inputs.text_files import open_bytes
from lane_departure.logs.recordings.formats.asc import AscClock
from lane_departure.logs.recordings.formats.detection import beginning, damaged, unpacked
from lane_departure.logs.recordings.starts import unread_start

_CHUNK = 4_000  # frames; so few stay in the processor's cache
_COUNTED_FROM_ONE = ("ASC", "BLF")  # by Vector's tools, though python-can counts buses from 0


@dataclass(frozen=True)
class Frames:
    time: Floats
    id: Integers
    is_extended: Mask
    bus: np.ndarray
    """Text, as the recorder's own tools show it."""
    length: Integers
    data: np.ndarray
    """A row of bytes for each frame, padded with zeros."""

    def take(self, chosen: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        if not parts:
            numbers = np.empty(0, np.int64)
            no_bytes = np.empty((0, 0), np.uint8)
            return cls(np.empty(0), numbers, numbers > 0, np.empty(0, object), numbers, no_bytes)
        width = max(part.data.shape[1] for part in parts)
        data = [np.pad(part.data, ((0, 0), (0, width - part.data.shape[1]))) for part in parts]
        names = [field.name for field in fields(cls)][:-1]
        columns = (np.concatenate([getattr(part, name) for part in parts]) for name in names)
        return cls(*columns, np.concatenate(data))  # type: ignore[call-arg]


class CanLog:
    def __init__(self, path: Path, kind: str, skipped: Counter[str]) -> None:
        """`skipped` gets the count of lines that hold no whole frame."""
        self._path = path
        self._kind = kind
        self._skipped = skipped
        self._line = 0
        self.start = np.nan
        """In s since 1970, if the frames' times count from a stated start."""

    def frames(self, is_wanted: Callable[[int], bool]) -> Frames:
        """The data frames whose IDs are wanted."""
        is_wanted = cache(is_wanted)
        parts = []
        with (
            self._binary() if self._kind in ("BLF", "SQLite") else closing(self._text()) as messages
        ):
            while chunk := list(islice(messages, _CHUNK)):
                if chunk := [
                    m for m in chunk if is_wanted(m.arbitration_id) and not m.is_error_frame
                ]:
                    parts.append(self._as_frames(chunk))
        return Frames.joined(parts)

    def _as_frames(self, chunk: list[Any]) -> Frames:
        payloads = [message.data for message in chunk]
        length = np.fromiter(map(len, payloads), np.int64, len(chunk))
        data = np.zeros((len(chunk), length.max()), np.uint8)
        data[np.arange(data.shape[1]) < length[:, None]] = np.frombuffer(b"".join(payloads), "u1")
        channels = np.array([message.channel for message in chunk], dtype=object)
        which, buses = pd.factorize(channels, use_na_sentinel=False)
        shown = [str(bus + 1 if self._kind in _COUNTED_FROM_ONE else bus) for bus in buses]
        frames = Frames(
            np.array([message.timestamp for message in chunk], dtype=np.float64),
            np.array([message.arbitration_id for message in chunk], dtype=np.int64),
            np.array([message.is_extended_id for message in chunk], dtype=bool),
            np.array(shown, dtype=object)[which],
            length,
            data,
        )
        return frames if length.all() else frames.take(length > 0)  # A remote frame has no data.

    @contextmanager
    def _binary(self) -> Iterator[Iterator[Any]]:
        import can
        from can.io.blf import BLFParseError

        with tempfile.TemporaryDirectory() as folder:
            plain = unpacked(self._path, Path(folder))
            try:
                with (can.BLFReader if self._kind == "BLF" else can.SqliteReader)(plain) as reader:
                    if getattr(reader, "file_size", 0) > plain.stat().st_size:
                        raise damaged(self._path, self._kind)  # It would pass for a shorter log.
                    yield iter(reader)
            except (BLFParseError, struct.error, sqlite3.DatabaseError) as error:
                raise damaged(self._path, self._kind) from error

    def _text(self) -> Generator[Any, None, None]:
        import can

        readers: dict[str, Any] = {"ASC": can.ASCReader, "TRC": can.TRCReader}
        readers |= {"candump": can.CanutilsLogReader, "CSV": can.CSVReader}
        clock = AscClock() if self._kind == "ASC" else None
        count = 0
        # All that matters in such a log is ASCII.
        with io.TextIOWrapper(open_bytes(self._path), "utf-8-sig", "replace") as text:  # type: ignore[type-var]
            lines = self._whole_lines(text)
            try:
                for message in readers[self._kind](_Text(clock.untimed(lines) if clock else lines)):
                    message.timestamp = clock.now if clock else message.timestamp
                    count = count + 1
                    yield message
            except (ValueError, IndexError, KeyError) as error:
                deque(text, maxlen=0)  # A gzipped file fails its checksum only at its end.
                where = {"file": self._path.name, "kind": self._kind, "line": self._line}
                raise InputError("drives.error.unread_line", reason=str(error), **where) from error
        self._skipped["not_data"] += self._line - count
        self.start = (
            clock.start if clock else _trc_start(self._path) if self._kind == "TRC" else np.nan
        )

    def _whole_lines(self, text: Iterable[str]) -> Iterator[str]:
        """A logger that loses power leaves a last line without its end, and often zeros."""
        for line in text:
            if not line.endswith("\n") and line.strip().lower() != "end triggerblock":
                self._skipped["cut_off"] += 1
                return
            if "\0" in line:
                raise damaged(self._path, self._kind)
            self._line += 1
            yield line


def _trc_start(path: Path) -> float:
    """Version 1.0 states it in a comment, which python-can passes over."""
    head = beginning(path)[:2000].decode("latin-1")
    if "$STARTTIME" in head or not (stated := re.search(r"Start time: *(.*\d)", head)):
        return np.nan
    with suppress(ValueError):
        return (
            datetime.strptime(stated[1][:23], "%d.%m.%Y %H:%M:%S.%f")
            .replace(tzinfo=UTC)
            .timestamp()
        )
    return unread_start(stated[1])


class _Text(io.TextIOBase):
    """Lines as a file, which is what python-can's readers take."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines

    def __next__(self) -> str:  # type: ignore[override]
        return next(self._lines)
