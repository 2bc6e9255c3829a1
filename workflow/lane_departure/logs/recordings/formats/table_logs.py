"""Opens a log that is a table, a large one piece by piece."""

import tempfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from lane_departure.core.schema import ReadOptions
from lane_departure.inputs.reader import read_sheet
from lane_departure.inputs.sheet import Sheet
from lane_departure.inputs.text_files import SEPARATORS, open_bytes

_STREAMED_FROM_BYTES = 2_000_000
_PIECE_BYTES = 16_000_000
_NOT_PLAIN_TEXT = (b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xfe", b"\xfe\xff", b"{")


class Irregular(Exception):
    """A large file is not as plain as its beginning, and has to be read line by line."""


@dataclass(frozen=True)
class TableLog:
    head: Sheet
    """The first rows, or all."""
    pieces: Callable[[list[str]], Iterator[Sheet]]
    """The rows of these columns."""
    is_whole: bool = False


def open_table(path: Path, start: bytes, options: ReadOptions, streamed: bool) -> TableLog:
    """`start` holds the file's first bytes."""
    is_large = path.stat().st_size > _STREAMED_FROM_BYTES
    if streamed and is_large and not start.startswith(_NOT_PLAIN_TEXT) and b"\n" in start:
        with tempfile.TemporaryDirectory() as folder:
            (first := Path(folder, path.name)).write_bytes(start.rpartition(b"\n")[0])
            head = read_sheet(first, options)
        if head.separator in ("comma", "semicolon", "tab", "bar") and head.decimal:
            return TableLog(head, partial(_text_pieces, head, path))
    sheet = read_sheet(path, options)
    return TableLog(sheet, lambda _: iter([sheet]), is_whole=True)


def _text_pieces(head: Sheet, path: Path, columns: list[str]) -> Iterator[Sheet]:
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
