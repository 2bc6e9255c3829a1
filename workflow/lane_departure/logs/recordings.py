"""Opens a log of any format as sheets of text, a large one piece by piece."""

import tempfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from lane_departure.core.errors import InputError
from lane_departure.core.schema import ReadOptions
from lane_departure.inputs.reader import read_sheet
from lane_departure.inputs.sheet import Sheet
from lane_departure.inputs.text_files import SEPARATORS, open_bytes
from lane_departure.logs.buses import Channel, bus_format, channel_units, read_channels

_HEAD_BYTES = 200_000
_STREAMED_FROM_BYTES = 2_000_000
_PIECE_BYTES, _PIECE_ROWS = 16_000_000, 500_000
_NOT_PLAIN_TEXT = (b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xfe", b"\xfe\xff", b"{")


class Irregular(Exception):
    """A large file is not as plain as its beginning, and has to be read line by line."""


@dataclass(frozen=True)
class Recording:
    head: Sheet
    """Its columns and their units, and of a table the first rows or all."""
    pieces: Callable[[list[str], dict[str, str]], Iterator[Sheet]]
    """The rows of these columns. Switches are wanted in `words` or in `numbers`."""
    is_whole: bool = False


def open_recording(
    path: Path, options: ReadOptions, dbc: Path | None = None, streamed: bool = True
) -> Recording:
    start = beginning(path)
    if kind := bus_format(start):
        units = channel_units(path, kind, dbc)
        names = ["time", *(name for name in units if name != "time")]
        head = Sheet(path.name, pd.DataFrame(columns=names, dtype="str"), units=units)
        return Recording(head, partial(_channel_pieces, head, path, kind, dbc))
    is_large = path.stat().st_size > _STREAMED_FROM_BYTES
    if streamed and is_large and not start.startswith(_NOT_PLAIN_TEXT) and b"\n" in start:
        with tempfile.TemporaryDirectory() as folder:
            (first := Path(folder, path.name)).write_bytes(start.rpartition(b"\n")[0])
            head = read_sheet(first, options)
        if head.separator in ("comma", "semicolon", "tab", "bar") and head.decimal:
            return Recording(head, partial(_text_pieces, head, path))
    sheet = read_sheet(path, options)
    return Recording(sheet, lambda *_: iter([sheet]), is_whole=True)


def beginning(path: Path) -> bytes:
    try:
        with open_bytes(path) as stream:
            return stream.read(_HEAD_BYTES)
    except (OSError, EOFError, zlib.error):
        return b""  # The reader of tables says what is wrong.


def _text_pieces(head: Sheet, path: Path, columns: list[str], _: object) -> Iterator[Sheet]:
    line = int(head.cells.index[0])
    skipped = {number: why for number, why in head.skipped.items() if number < line}
    odd: list[Any] = []

    def note(row: Any) -> str:
        odd.append(row)
        return "skip" if len(odd) == 1 else "error"

    reading = pyarrow.csv.ReadOptions(
        use_threads=False, block_size=_PIECE_BYTES, skip_rows=line - 1, column_names=head.names
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=SEPARATORS[head.separator], invalid_row_handler=note
    )
    types = dict.fromkeys(columns, pa.large_string())
    converting = pyarrow.csv.ConvertOptions(column_types=types, include_columns=columns)
    try:
        with open_bytes(path) as stream:
            for batch in pyarrow.csv.open_csv(stream, reading, parsing, converting):
                cells = pa.table([*map(pc.utf8_trim_whitespace, batch)], columns).to_pandas()
                lines = pd.RangeIndex(line, line := line + len(cells))
                yield replace(head, cells=cells.set_axis(lines), skipped=skipped)
                skipped = {}
    except (pa.ArrowException, OSError, EOFError, zlib.error) as error:
        raise Irregular from error
    if odd:  # Only the last row may be cut short.
        if odd[0].number != line or odd[0].actual_columns > len(head.names):
            raise Irregular
        yield replace(head, cells=head.cells[columns].head(0), skipped={line: "cut_off"})


def _channel_pieces(
    head: Sheet,
    path: Path,
    kind: str,
    dbc: Path | None,
    columns: list[str],
    switches: dict[str, str],
) -> Iterator[Sheet]:
    """Channels that share a clock share their rows, and have empty cells in those of the others."""
    channels = read_channels(path, kind, dbc, [name for name in columns if name != "time"])
    if silent := [name for name, channel in channels.items() if not len(channel.time)]:
        raise InputError("drives.error.silent_channel", file=path.name, names=silent)
    line = 1
    while channels:
        clock = next(iter(channels.values())).time
        names = [name for name, channel in channels.items() if np.array_equal(channel.time, clock)]
        on_clock = {name: channels.pop(name) for name in names} | {"time": Channel(clock, clock)}
        for start in range(0, len(clock), _PIECE_ROWS):
            rows = slice(start, start + _PIECE_ROWS)
            cells = pd.DataFrame(
                {n: _as_text(channel, rows, switches.get(n)) for n, channel in on_clock.items()}
            )
            cells = cells.reindex(columns=columns, fill_value="").astype("str")
            lines = pd.RangeIndex(line, line := line + len(cells))
            yield replace(head, cells=cells.set_axis(lines))


def _as_text(channel: Channel, rows: slice, kind: str | None) -> "pd.Series[str]":
    values = pd.Series(channel.values[rows])
    text: pd.Series[str] = pc.cast(pa.array(values), pa.large_string()).to_pandas().fillna("")
    if kind == "numbers" or not channel.words:
        return text
    words = values.map(channel.words)
    if kind is None:  # Of a measurement, such a word says "not available", unless it is for zero.
        return text.mask(words.notna() & (values != 0), "")
    return text.mask(words.notna(), words)
