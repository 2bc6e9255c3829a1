"""The one reader of tables, logs and files to score. It goes by content, not by extension."""

import gzip
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lane_departure.core.errors import InputError
from lane_departure.core.schema import ReadOptions
from lane_departure.inputs.archives import is_workbook, unpack
from lane_departure.inputs.json_lines import json_lines_sheet, looks_like_json
from lane_departure.inputs.layout import SAMPLE_ROWS, Layout, Record, find_layout, unique_names
from lane_departure.inputs.limits import within_limits
from lane_departure.inputs.numbers import decimal_mark, looks_like_text, looks_numeric
from lane_departure.inputs.sheet import Sheet
from lane_departure.inputs.text_files import text_lines, text_records
from lane_departure.inputs.workbooks import workbook_records

_CHUNK_CELLS = 500_000
_RECOGNISE_ALL = ReadOptions()
_DAMAGE = (
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    ParseError,
    NotImplementedError,
)


def read_sheet(path: Path, options: ReadOptions = _RECOGNISE_ALL) -> Sheet:
    if not path.is_file():
        raise InputError("error.no_file", path=str(path))
    within_limits(path, bytes=path.stat().st_size)
    try:
        sheet = _read(path, options)
    except PermissionError as error:
        raise InputError("error.locked", path=str(path)) from error
    except (*_DAMAGE, pa.ArrowInvalid, KeyError, OSError) as error:
        raise InputError("error.damaged", file=path.name) from error
    if sheet.cells.empty:
        raise InputError("error.empty_file", file=path.name)
    return sheet


def _read(path: Path, options: ReadOptions, unpacked: bool = False) -> Sheet:
    with path.open("rb") as stream:
        magic = stream.read(4)
    if magic == b"PAR1":
        return _read_parquet(path)
    if magic == b"PK\x03\x04" and not is_workbook(path):
        if unpacked:
            raise zipfile.BadZipFile("an archive inside an archive")
        with tempfile.TemporaryDirectory() as folder:
            return _read(unpack(path, Path(folder)), options, unpacked=True)
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return _assemble(path, workbook_records(path, options.sheet), options, separator=None)
    lines, guess = text_lines(path, options.encoding)
    first = list(islice(lines, 3))
    if looks_like_json(first):
        return json_lines_sheet(path.name, chain(first, lines))
    records, separator = text_records(path, chain(first, lines), options.separator)
    return replace(_assemble(path, records, options, separator), guess=guess)


def _read_parquet(path: Path) -> Sheet:
    with path.open("rb") as stream:
        file = pq.ParquetFile(stream)
        meta = file.metadata
        within_limits(
            path,
            rows=meta.num_rows,
            columns=meta.num_columns,
            cells=meta.num_rows * meta.num_columns,
            bytes=sum(meta.row_group(i).total_byte_size for i in range(meta.num_row_groups)),
        )
        table = file.read()
    columns = [_as_text(column) for column in table.columns]
    cells = pa.table(columns, names=unique_names(table.column_names, len(columns))).to_pandas()
    return Sheet(path.name, cells.set_axis(pd.RangeIndex(1, len(cells) + 1)))


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_nested(column.type) or pa.types.is_binary(column.type):
        column = pa.array([str(value) for value in column.to_pylist()])
    return pc.utf8_trim_whitespace(pc.cast(column, pa.large_string()).fill_null(""))


def _assemble(
    path: Path, records: Iterator[Record], options: ReadOptions, separator: str | None
) -> Sheet:
    sample = list(islice(records, SAMPLE_ROWS))
    within_limits(path, columns=max((len(cells) for _, cells in sample), default=0))
    layout = find_layout(path.name, sample, options.header, padded=separator is None)
    names = unique_names(layout.header, layout.width)
    skipped: dict[int, str] = {}
    rows = _data_rows(path.name, chain(sample, records), layout, separator is None, skipped)
    lines, chunks = [], []
    count = 0
    while chunk := list(islice(rows, max(1, _CHUNK_CELLS // layout.width))):
        count += len(chunk)
        within_limits(path, rows=count, cells=count * layout.width)
        lines.append(np.array([line for line, _ in chunk]))
        flat = pc.utf8_trim_whitespace(pa.array([c for _, c in chunk]).flatten())
        starts = np.arange(len(chunk)) * layout.width
        chunks.append(pa.table([flat.take(starts + i) for i in range(layout.width)], names=names))
    if not chunks:
        raise InputError("error.empty_file", file=path.name)
    cells = pa.concat_tables(chunks).to_pandas().set_axis(pd.Index(np.concatenate(lines)))

    # A workbook's numbers arrive with points, whatever the locale that saved it.
    decimal: str | None = "point" if separator is None else options.decimal
    decimal = decimal or decimal_mark(_spread_sample(chunks))
    doubtful = "" if decimal else ",." if separator == "semicolon" else ","
    units = dict(zip(names, layout.units, strict=False))
    has_header = layout.header is not None
    return Sheet(path.name, cells, has_header, decimal, doubtful, skipped, units, separator or "")


def _spread_sample(chunks: list[pa.Table]) -> set[str]:
    table = pa.concat_tables(chunks)
    picks = np.linspace(0, len(table) - 1, min(len(table), 1 + 2000 // table.num_columns))
    return {cell for column in table.take(picks.astype(int)) for cell in column.to_pylist()}


def _data_rows(
    file: str, records: Iterator[Record], layout: Layout, padded: bool, skipped: dict[int, str]
) -> Iterator[Record]:
    """Rows of exactly the table's width. Every other line is entered in `skipped`, or refused."""
    width, header = layout.width, layout.header
    # A row that is odd only in the middle of a table waits here until more data follows it.
    pending: list[Record] = []
    for line, cells in records:
        if not (cells and cells[-1].strip()) and not "".join(cells).strip():
            skipped[line] = "empty"
        elif line < layout.first_line:
            if line != layout.header_line:
                skipped[line] = "title"
        elif header and cells[0].strip() == header[0] and _stripped(cells[:width]) == header:
            skipped[line] = "header_again"
        elif width > 1 and _is_note(cells, width, padded):
            if cells[0].startswith("#") or (len(cells) == 1 and not padded):
                skipped[line] = "note"
            else:
                pending.append((line, cells))
        elif len(cells) < width and not padded:
            pending.append((line, cells))
        else:
            for record in pending:
                yield _fitted(file, record, width, padded)
            pending.clear()
            yield (
                (line, cells) if len(cells) == width else _fitted(file, (line, cells), width, True)
            )
    short = [record for record in pending if not _is_note(record[1], width, padded)]
    if len(short) > 1:
        _fitted(file, short[0], width, padded)
    for line, cells in pending:
        skipped[line] = "note" if _is_note(cells, width, padded) else "cut_off"


def _stripped(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells]


def _is_note(cells: list[str], width: int, padded: bool) -> bool:
    """Whether the row is a remark: text in its first cell alone, or a short row after `#`."""
    if len(cells) == width and cells[-1]:
        return False
    commented = cells[0].startswith("#") and len(cells) < width and not padded
    # Numbers joined by another separator are data, as when two exports were pasted together.
    words = re.split(r"[\s;,|，]+", cells[0].strip())
    mostly_numbers = sum(map(looks_numeric, words)) > len(words) / 2
    alone = not any(cells[1:]) and looks_like_text(cells[0].strip()) and not mostly_numbers
    return commented or alone


def _fitted(file: str, record: Record, width: int, padded: bool) -> Record:
    line, cells = record
    if "".join(cells[width:]).strip() or (len(cells) < width and not padded):
        raise InputError("error.row_width", file=file, line=line, found=len(cells), expected=width)
    return line, (cells + [""] * width)[:width]
