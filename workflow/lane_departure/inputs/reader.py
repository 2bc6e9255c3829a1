"""Reads any table, log or file to score into a `Sheet`. It goes by content, not by extension."""

import gzip
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lane_departure.core.arrays import Integers
from lane_departure.core.errors import InputError
from lane_departure.core.schema import ReadOptions
from lane_departure.inputs.archives import is_workbook, unpack
from lane_departure.inputs.data_rows import data_rows
from lane_departure.inputs.json_lines import json_lines_sheet, looks_like_json
from lane_departure.inputs.layout import SAMPLE_ROWS, Layout, Record, find_layout, unique_names
from lane_departure.inputs.limits import check_limits
from lane_departure.inputs.number_cells import decimal_mark
from lane_departure.inputs.sheet import Sheet
from lane_departure.inputs.text_files import (
    TextContent,
    read_plain_rows,
    text_bytes,
    text_lines,
    text_records,
)
from lane_departure.inputs.typed import parquet_sheet
from lane_departure.inputs.workbooks import read_workbook

# The first four bytes of each format. An xlsx or ods workbook is a zip file.
PARQUET_MAGIC = b"PAR1"
_ZIP_MAGIC = b"PK\x03\x04"
_XLS_MAGIC = b"\xd0\xcf\x11\xe0"

_CELLS_PER_CHUNK = 500_000
_CELLS_FOR_DECIMAL_MARK = 2000
_RECOGNISE_ALL = ReadOptions()
# What the libraries raise for a file that is damaged.
_DAMAGE_ERRORS = (
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    ParseError,
    NotImplementedError,
    pa.ArrowInvalid,
    KeyError,
    OSError,
)


class _OpenTable(NamedTuple):
    """A table whose layout is known, and whose rows are still to be read."""

    layout: Layout
    names: list[str]
    """The unique name of each column."""
    units: dict[str, str]
    rows: Iterator[Record]
    skipped: dict[int, str]
    """Why each other line is no data. It fills up as `rows` is read."""


def read_sheet(path: Path, options: ReadOptions = _RECOGNISE_ALL) -> Sheet:
    """Return the cells of the table in the file `path`, or raise `InputError` to say why not."""
    if not path.is_file():
        raise InputError("error.no_file", path=str(path))
    check_limits(path, bytes=path.stat().st_size)
    with refusing_damage(path):
        sheet = _read_by_format(path, options)
    if sheet.cells.empty:
        raise InputError("error.empty_file", file=path.name)
    return sheet


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    """Raise `InputError` if the block finds the file `path` locked or damaged."""
    try:
        yield
    except PermissionError as error:
        raise InputError("error.locked", path=str(path)) from error
    except _DAMAGE_ERRORS as error:
        raise InputError("error.damaged", file=path.name) from error


def _read_by_format(path: Path, options: ReadOptions, from_archive: bool = False) -> Sheet:
    with path.open("rb") as stream:
        magic = stream.read(4)
    if magic == PARQUET_MAGIC:
        return parquet_sheet(path)
    if magic == _ZIP_MAGIC and not is_workbook(path):
        if from_archive:
            raise zipfile.BadZipFile("an archive inside an archive")
        with tempfile.TemporaryDirectory() as folder:
            return _read_by_format(unpack(path, Path(folder)), options, from_archive=True)
    if magic in (_ZIP_MAGIC, _XLS_MAGIC):
        return _workbook_sheet(path, options)

    content = text_bytes(path, options.encoding)
    later_lines = text_lines(content)
    first_lines = list(islice(later_lines, 3))
    lines = chain(first_lines, later_lines)
    if looks_like_json(first_lines):
        return json_lines_sheet(path.name, lines)
    return _delimited_sheet(path, content, lines, options)


def _workbook_sheet(path: Path, options: ReadOptions) -> Sheet:
    worksheet = read_workbook(path, options.sheet)
    table = _open_table(path, worksheet.records(), options, padded=True)
    lines = [line for line, _ in table.rows]
    if not lines:
        raise InputError("error.empty_file", file=path.name)
    cells = worksheet.typed_cells(lines, table.layout.width)
    return Sheet(
        path.name,
        cells.set_axis(table.names, axis="columns"),
        has_header=bool(table.layout.header),
        skipped=table.skipped,
        units=table.units,
        hidden_row_count=len(worksheet.hidden_lines & set(lines)),
    )


def _delimited_sheet(
    path: Path, content: TextContent, lines: Iterator[str], options: ReadOptions
) -> Sheet:
    """Return the sheet of a file such as a CSV, whose `content` is also given as `lines`."""
    records, separator = text_records(path, lines, options.separator)
    table = _open_table(path, records, options, padded=False)
    texts, line_numbers = _read_rows(path, content, separator, table)
    cells = texts.to_pandas().set_axis(pd.Index(line_numbers))
    decimal = options.decimal or decimal_mark(_sample_cells(texts))
    if decimal:
        doubtful_marks = ""
    elif separator == "semicolon":  # Such files often have decimal commas, so 1.234 is unclear too.
        doubtful_marks = ",."
    else:
        doubtful_marks = ","
    return Sheet(
        path.name,
        cells,
        has_header=bool(table.layout.header),
        decimal=decimal,
        doubtful_marks=doubtful_marks,
        skipped=table.skipped,
        units=table.units,
        separator=separator,
        guessed_encoding=content.guess,
    )


def _open_table(
    path: Path, records: Iterator[Record], options: ReadOptions, padded: bool
) -> _OpenTable:
    """Return the table in `records`, having read only enough of them to find its layout.

    `padded` says that a short record is merely one whose last cells are empty, as in a workbook.
    """
    sample = list(islice(records, SAMPLE_ROWS))
    widest = max((len(cells) for _, cells in sample), default=0)
    check_limits(path, columns=widest)
    layout = find_layout(path.name, sample, options.header, padded)
    names = unique_names(layout.header, layout.width)
    units = dict(zip(names, layout.units, strict=False))
    skipped: dict[int, str] = {}
    rows = data_rows(path.name, chain(sample, records), layout, padded, skipped)
    return _OpenTable(layout, names, units, rows, skipped)


def _read_rows(
    path: Path, content: TextContent, separator: str, table: _OpenTable
) -> tuple[pa.Table, Integers]:
    """Return the data rows of a text file as a table of texts, and the line of each row.

    If all lines from the first row on are plain, a fast reader takes them at once. Then only the
    lines above are gone through one by one.
    """
    first_row = next(table.rows, None)
    if first_row is None:
        raise InputError("error.empty_file", file=path.name)
    first_line, _ = first_row
    texts = read_plain_rows(content, separator, first_line, table.names)
    if texts is not None and _is_all_data(texts, table.layout):
        return texts, np.arange(len(texts)) + first_line
    return _read_row_by_row(path, chain([first_row], table.rows), table.names)


def _is_all_data(texts: pa.Table, layout: Layout) -> bool:
    """Return whether no row could be empty, a remark or the header again."""
    if layout.width == 1:
        return False
    if layout.header and _contains(texts.column(0), layout.header[0]):
        return False
    return not _contains(texts.column(layout.width - 1), "")


def _contains(column: pa.ChunkedArray, text: str) -> bool:
    return bool(pc.any(pc.equal(column, text)).as_py())


def _read_row_by_row(
    path: Path, rows: Iterator[Record], names: list[str]
) -> tuple[pa.Table, Integers]:
    """Return the `rows` as a table of texts, and the line of each.

    They are packed chunk by chunk, since Python's strings take far more memory than the table.
    """
    width = len(names)
    rows_per_chunk = max(1, _CELLS_PER_CHUNK // width)
    line_numbers = []
    tables = []
    row_count = 0
    while chunk := list(islice(rows, rows_per_chunk)):
        row_count += len(chunk)
        check_limits(path, rows=row_count, cells=row_count * width)
        line_numbers.append(np.array([line for line, _ in chunk]))
        all_cells = pa.array([cells for _, cells in chunk]).flatten()
        all_cells = pc.utf8_trim_whitespace(all_cells)
        # Three rows of two cells start at 0, 2 and 4, so their second column is at 1, 3 and 5.
        row_starts = np.arange(len(chunk)) * width
        columns = [all_cells.take(row_starts + i) for i in range(width)]
        tables.append(pa.table(columns, names=names))
    return pa.concat_tables(tables), np.concatenate(line_numbers)


def _sample_cells(texts: pa.Table) -> set[str]:
    """Return the distinct cells of some rows that are spread evenly over the table."""
    row_count = min(len(texts), 1 + _CELLS_FOR_DECIMAL_MARK // texts.num_columns)
    positions = np.linspace(0, len(texts) - 1, row_count).astype(int)
    cells: set[str] = set()
    for column in texts.take(positions):
        cells.update(column.to_pylist())
    return cells
