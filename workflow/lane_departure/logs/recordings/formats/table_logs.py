"""Opens a log that is a table. A large one is read piece by piece."""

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
from lane_departure.inputs.reader import PARQUET_MAGIC, read_sheet, refusing_damage
from lane_departure.inputs.sheet import Sheet
from lane_departure.inputs.text_files import SEPARATORS, open_bytes
from lane_departure.inputs.typed import parquet_pieces, parquet_rows

_STREAMED_FROM_BYTES = 2_000_000
_PIECE_BYTES = 16_000_000
_PIECE_ROWS = 500_000
_STREAMED_SEPARATORS = ("comma", "semicolon", "tab", "bar")
# Parquet, new and old workbooks, the two kinds of UTF-16, and JSON begin with these bytes.
_NOT_PLAIN_TEXT = (
    PARQUET_MAGIC,
    b"PK\x03\x04",
    b"\xd0\xcf\x11\xe0",
    b"\xff\xfe",
    b"\xfe\xff",
    b"{",
)


class Irregular(Exception):
    """A large file is not as plain as its beginning, and has to be read line by line."""


@dataclass(frozen=True)
class TableLog:
    """An opened log that is a table."""

    head: Sheet
    """The first rows, or all."""
    pieces: Callable[[list[str]], Iterator[Sheet]]
    """Given the names of some columns, it yields all rows in pieces that have at least those."""
    is_whole: bool = False
    """True if `head` holds all rows."""


def open_table(path: Path, first_bytes: bytes, options: ReadOptions, streamed: bool) -> TableLog:
    """Return the opened table.

    Args:
        path: Its file, which may be gzipped.
        first_bytes: The beginning of that file, unpacked.
        streamed: Whether a large file of Parquet or plain text may be read piece by piece.
    """
    is_large = path.stat().st_size > _STREAMED_FROM_BYTES
    is_plain_text = not first_bytes.startswith(_NOT_PLAIN_TEXT) and b"\n" in first_bytes
    if streamed and is_large and is_plain_text:
        head = _read_head(path.name, first_bytes, options)
        if head.separator in _STREAMED_SEPARATORS and head.decimal:
            return TableLog(head, partial(_text_pieces, head, path))
    if streamed and _is_long_parquet(path):
        return TableLog(next(_parquet_pieces(path)), lambda _: _parquet_pieces(path))
    sheet = read_sheet(path, options)
    return TableLog(sheet, lambda _: iter([sheet]), is_whole=True)


def _is_long_parquet(path: Path) -> bool:
    with refusing_damage(path), path.open("rb") as stream:
        is_parquet = stream.read(len(PARQUET_MAGIC)) == PARQUET_MAGIC
        return is_parquet and parquet_rows(path) > _PIECE_ROWS


def _parquet_pieces(path: Path) -> Iterator[Sheet]:
    with refusing_damage(path):
        yield from parquet_pieces(path, _PIECE_ROWS)


def _read_head(name: str, first_bytes: bytes, options: ReadOptions) -> Sheet:
    """Return the whole lines among a file's first bytes, read like a file of that name."""
    whole_lines, _, _ = first_bytes.rpartition(b"\n")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(whole_lines)
        return read_sheet(path, options)


def _text_pieces(head: Sheet, path: Path, columns: list[str]) -> Iterator[Sheet]:
    """Yield these columns of a large text file in pieces, as text.

    Raise `Irregular` if a row does not fit the `head`. Only the last one may be cut short.
    """
    next_line = int(head.cells.index[0])
    skipped = {line: reason for line, reason in head.skipped.items() if line < next_line}
    misfits: list[Any] = []

    def skip_first_misfit(row: Any) -> str:
        misfits.append(row)
        return "skip" if len(misfits) == 1 else "error"

    reading = pyarrow.csv.ReadOptions(
        use_threads=False, block_size=_PIECE_BYTES, skip_rows=next_line - 1, column_names=head.names
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=SEPARATORS[head.separator], invalid_row_handler=skip_first_misfit
    )
    types = dict.fromkeys(columns, pa.large_string())
    converting = pyarrow.csv.ConvertOptions(column_types=types, include_columns=columns)
    try:
        with open_bytes(path) as stream:
            for batch in pyarrow.csv.open_csv(stream, reading, parsing, converting):
                cells = _trimmed_cells(batch, columns)
                lines = pd.RangeIndex(next_line, next_line + len(cells))
                next_line += len(cells)
                yield replace(head, cells=cells.set_axis(lines), skipped=skipped)
                skipped = {}  # The lines above the data count only with the first piece.
    except (pa.ArrowException, OSError, EOFError, zlib.error) as error:
        raise Irregular from error

    if misfits:
        misfit = misfits[0]
        if misfit.number != next_line or misfit.actual_columns > len(head.names):
            raise Irregular
        yield replace(head, cells=head.cells[columns].head(0), skipped={next_line: "cut_off"})


def _trimmed_cells(batch: Any, columns: list[str]) -> pd.DataFrame:
    trimmed = [pc.utf8_trim_whitespace(column) for column in batch]
    cells: pd.DataFrame = pa.table(trimmed, columns).to_pandas()
    return cells
