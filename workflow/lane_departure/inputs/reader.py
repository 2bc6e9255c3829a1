"""The one reader of tables, logs and files to score. It goes by content, not by extension."""

import gzip
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lane_departure.core.errors import InputError
from lane_departure.core.schema import ReadOptions
from lane_departure.inputs.archives import is_workbook, unpack
from lane_departure.inputs.json_lines import json_lines_sheet, looks_like_json
from lane_departure.inputs.layout import SAMPLE_ROWS, Layout, Record, find_layout, unique_names
from lane_departure.inputs.limits import within_limits
from lane_departure.inputs.number_cells import decimal_mark, looks_like_text, looks_numeric
from lane_departure.inputs.sheet import Sheet
from lane_departure.inputs.text_files import plain_rows, text_bytes, text_lines, text_records
from lane_departure.inputs.typed import parquet_sheet
from lane_departure.inputs.workbooks import read_workbook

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
        return parquet_sheet(path)
    if magic == b"PK\x03\x04" and not is_workbook(path):
        if unpacked:
            raise zipfile.BadZipFile("an archive inside an archive")
        with tempfile.TemporaryDirectory() as folder:
            return _read(unpack(path, Path(folder)), options, unpacked=True)
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return _workbook_sheet(path, options)
    data, encoding, guess = text_bytes(path, options.encoding)
    lines = text_lines(data, encoding)
    first = list(islice(lines, 3))
    if looks_like_json(first):
        return json_lines_sheet(path.name, chain(first, lines))
    records, separator = text_records(path, chain(first, lines), options.separator)
    layout, names, skipped, rows = _laid_out(path, records, options, padded=False)
    # Only the lines above the table are gone through, if the rest is plain.
    rows = chain(head := list(islice(rows, 1)), rows)
    table = plain_rows(data, encoding, separator, head[0][0], names) if head else None
    if table is not None and _is_all_data(table, layout):
        numbers = np.arange(len(table)) + head[0][0]
    else:
        table, numbers = _row_by_row(path, rows, names)
    cells = table.to_pandas().set_axis(pd.Index(numbers))
    decimal = options.decimal or decimal_mark(_spread_sample(table))
    doubtful = "" if decimal else ",." if separator == "semicolon" else ","
    how = decimal, doubtful, skipped, dict(zip(names, layout.units, strict=False)), separator, guess
    return Sheet(path.name, cells, bool(layout.header), *how)


def _workbook_sheet(path: Path, options: ReadOptions) -> Sheet:
    page = read_workbook(path, options.sheet)
    layout, names, skipped, rows = _laid_out(path, page.records(), options, padded=True)
    if not (lines := [line for line, _ in rows]):
        raise InputError("error.empty_file", file=path.name)
    cells = page.columns(lines, layout.width).set_axis(names, axis="columns")
    units = dict(zip(names, layout.units, strict=False))
    hidden = len(page.hidden & set(lines))
    return Sheet(path.name, cells, bool(layout.header), skipped=skipped, units=units, hidden=hidden)


def _is_all_data(table: pa.Table, layout: Layout) -> bool:
    """Whether no row could be empty, a remark or the header again."""
    first = table.column(0)
    last = table.column(layout.width - 1)
    is_header = pc.any(pc.equal(first, layout.header[0])).as_py() if layout.header else False
    return layout.width > 1 and not is_header and not pc.any(pc.equal(last, "")).as_py()


def _row_by_row(
    path: Path, rows: Iterator[Record], names: list[str]
) -> tuple[pa.Table, np.ndarray]:
    lines = []
    chunks = []
    count = 0
    width = len(names)
    while chunk := list(islice(rows, max(1, _CHUNK_CELLS // width))):
        count += len(chunk)
        within_limits(path, rows=count, cells=count * width)
        lines.append(np.array([line for line, _ in chunk]))
        flat = pc.utf8_trim_whitespace(pa.array([c for _, c in chunk]).flatten())
        starts = np.arange(len(chunk)) * width
        chunks.append(pa.table([flat.take(starts + i) for i in range(width)], names=names))
    if not chunks:
        raise InputError("error.empty_file", file=path.name)
    return pa.concat_tables(chunks), np.concatenate(lines)


def _laid_out(
    path: Path, records: Iterator[Record], options: ReadOptions, padded: bool
) -> tuple[Layout, list[str], dict[int, str], Iterator[Record]]:
    """The layout, the names, the lines that are no data, and the rows whose reading finds those."""
    sample = list(islice(records, SAMPLE_ROWS))
    within_limits(path, columns=max((len(cells) for _, cells in sample), default=0))
    layout = find_layout(path.name, sample, options.header, padded)
    skipped = dict[int, str]()
    rows = _data_rows(path.name, chain(sample, records), layout, padded, skipped)
    return layout, unique_names(layout.header, layout.width), skipped, rows


def _spread_sample(table: pa.Table) -> set[str]:
    picks = np.linspace(0, len(table) - 1, min(len(table), 1 + 2000 // table.num_columns))
    return {cell for column in table.take(picks.astype(int)) for cell in column.to_pylist()}


def _data_rows(
    file: str, records: Iterator[Record], layout: Layout, padded: bool, skipped: dict[int, str]
) -> Iterator[Record]:
    """Rows of exactly the table's width. Every other line is entered in `skipped`, or refused."""
    width = layout.width
    header = layout.header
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
