"""Reads delimited or space-aligned text, gzipped or not, and finds its encoding and separator."""

import csv
import gzip
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from charset_normalizer import CharsetMatch, from_bytes

from lane_departure.core.errors import InputError
from lane_departure.inputs.layout import SAMPLE_ROWS, Record, extent
from lane_departure.inputs.limits import LIMITS, check_limits
from lane_departure.inputs.number_cells import looks_numeric

if TYPE_CHECKING:
    from _csv import Reader

# Left to choose among all encodings, the library garbles short GBK headers. In a tie the first
# wins: `°C` in a Western file is also a rare character of gb18030, though none of gb2312.
ENCODINGS = ["utf_8", "utf_16", "gb2312", "cp1252", "gb18030"]
# In order of preference when two fit equally well.
SEPARATORS = {
    "tab": "\t",
    "semicolon": ";",
    "bar": "|",
    "comma": ",",
    "wide_comma": "，",
    "space": " ",
}
_GZIP_MAGIC = b"\x1f\x8b"
_BYTE_ORDER_MARK = "\ufeff"
_LINES_FOR_SEPARATOR = 60
_BYTES_FOR_CELL_ESTIMATE = 100_000
# Spaces also occur inside cells, so they must do clearly better to count as the separator.
_SPACE_HANDICAP = 0.9


class TextContent(NamedTuple):
    """The bytes of a text file, and how to decode them."""

    data: bytes
    encoding: str
    guess: str
    """The encoding again if it is a guess, or "" if it is Unicode or a setting names it."""


class _Unlikeliness(NamedTuple):
    """The points against an encoding, with the weightiest first. The lowest tuple wins."""

    is_not_utf8: bool
    is_garbled: bool
    chaos: float
    """The library's measure of how messy the decoded text looks."""
    preference: int
    """The position in `ENCODINGS`."""


def open_bytes(path: Path) -> io.BufferedIOBase:
    """Return an open stream of the content of the file `path`, unpacked if it is gzipped."""
    with path.open("rb") as stream:
        gzipped = stream.read(2) == _GZIP_MAGIC
    return gzip.GzipFile(path) if gzipped else path.open("rb")


def text_bytes(path: Path, encoding: str | None) -> TextContent:
    """Return the content of the text file `path`. Its `encoding` is recognised if that is None."""
    with open_bytes(path) as stream:
        _check_size(path, stream)
    with open_bytes(path) as stream:
        data = _without_trailing_zeros(stream.read())
    matches = from_bytes(data, cp_isolation=[encoding] if encoding else ENCODINGS, threshold=1)
    match = min(matches, key=_unlikeliness, default=None)
    if match is None:
        raise InputError("error.not_text", file=path.name)
    found = "utf_8" if "utf_8" in match.could_be_from_charset else match.encoding
    found = found.replace("gb2312", "gb18030")  # The second includes the first.
    is_guess = not encoding and "utf" not in found
    return TextContent(data, found, guess=found if is_guess else "")


def _check_size(path: Path, stream: io.BufferedIOBase) -> None:
    """Raise `InputError` if the file is past the limits, without holding it in memory."""
    size = 0
    rows = 0
    cells = 0
    # A full block without a line break is a line that is too long.
    while block := stream.read(LIMITS["line_bytes"] + 1):
        line_breaks = block.count(b"\n") or block.count(b"\r")
        size += len(block)
        rows += line_breaks
        check_limits(path, bytes=size, rows=rows, line_bytes=0 if line_breaks else len(block))
        cells += _estimate_cells(block)
        check_limits(path, cells=cells)


def _estimate_cells(block: bytes) -> int:
    """Return about how many cells a block holds, judged by its start."""
    piece = block[:_BYTES_FOR_CELL_ESTIMATE]
    separators = max(piece.count(mark) for mark in b",;\t|")
    if_delimited = separators + piece.count(b"\n")
    if_space_aligned = len(piece.split())
    return max(if_delimited, if_space_aligned) * len(block) // len(piece)


def _without_trailing_zeros(data: bytes) -> bytes:
    """Return the data without the zero bytes that a logger leaves when it loses power.

    The line before them may stop in the middle of any cell, so its last cell goes too.
    """
    if not data.endswith(b"\0" * 4):
        return data
    complete_lines, newline, last_line = data.rstrip(b"\0").rpartition(b"\n")
    last_line = re.sub(rb"[,;\t| ][^,;\t| ]*$", b"", last_line)
    return complete_lines + newline + last_line


def _unlikeliness(match: CharsetMatch) -> _Unlikeliness:
    """Return the key by which encodings are ranked.

    The library's own order favours prose, which a table of numbers never is.
    """
    names = match.could_be_from_charset
    positions = [ENCODINGS.index(name) for name in names if name in ENCODINGS]
    # No Western word has three accented letters or signs in a row.
    garbled = match.encoding == "cp1252" and re.search(rb"[\x80-\xff]{3}", match.raw) is not None
    return _Unlikeliness("utf_8" not in names, garbled, match.chaos, min(positions, default=0))


def text_lines(content: TextContent) -> Iterator[str]:
    """Return the decoded lines one by one, with their line breaks and without byte order marks."""
    text = io.TextIOWrapper(io.BytesIO(content.data), encoding=content.encoding, newline="")
    return (line.lstrip(_BYTE_ORDER_MARK) for line in text)


def text_records(
    path: Path, lines: Iterator[str], separator: str | None
) -> tuple[Iterator[Record], str]:
    """Return the records of a text file, and the name of the separator between their cells.

    Args:
        path: The file, for messages.
        lines: All its lines.
        separator: A key of `SEPARATORS`, or None to recognise it.
    """
    sample = list(islice(lines, SAMPLE_ROWS))
    if any("\0" in line for line in sample):
        raise InputError("error.not_text", file=path.name)
    if separator is None:
        separator = _find_separator(sample[:_LINES_FOR_SEPARATOR])
    return _records(path, chain(sample, lines), separator), separator


def _find_separator(lines: list[str]) -> str:
    """Return the name of the separator that fits best, or "tab" if the file has one column."""
    text = "".join(lines)
    present = [name for name, mark in SEPARATORS.items() if mark in text]
    if not present:
        return "tab"
    if len(present) == 1:
        best = present[0]
    else:
        best = max(present, key=lambda name: _separator_score(lines, name))
    # With one column, a mark that occurs now and then is part of its cells.
    return best if _is_in_half_the_lines(lines, SEPARATORS[best]) else "tab"


def _is_in_half_the_lines(lines: list[str], mark: str) -> bool:
    filled = [line for line in lines if line.strip()]
    with_mark = [line for line in filled if mark in line.strip("\r\n ")]
    return 2 * len(with_mark) >= len(filled)


def _separator_score(lines: list[str], separator: str) -> float:
    """Return how well a separator cuts the lines into equally many numbers, from 0 to 1."""
    try:
        rows = [row for row in _csv_reader(lines, separator, strict=False) if any(row)]
    except csv.Error:
        return 0
    split_rows = [row for row in rows if len(row) > 1]
    # It must split half of the rows, and at least two unless there is only one.
    needed = max(len(rows) / 2, min(len(rows), 2))
    if not split_rows or len(split_rows) < needed:
        return 0
    header = rows[0]
    if separator == "space" and len(header) == 1 and len(re.findall("[,;|]", header[0])) > 1:
        return 0  # The header has another separator.
    handicap = _SPACE_HANDICAP if separator == "space" else 1
    return _numeric_share(rows) * _regular_share(split_rows) * handicap


def _numeric_share(rows: list[list[str]]) -> float:
    """Return the share of filled cells that are numbers. One is added, so that it is never 0."""
    cells = []
    for row in rows:
        cells += [cell.strip() for cell in row if cell.strip()]
    numbers = [cell for cell in cells if looks_numeric(cell)]
    return (1 + len(numbers)) / (1 + len(cells))


def _regular_share(rows: list[list[str]]) -> float:
    """Return the share of rows with the commonest width, with or without trailing separators."""
    widths = Counter(len(row) for row in rows)
    extents = Counter(extent(row) for row in rows)
    return max(*widths.values(), *extents.values()) / len(rows)


def _csv_reader(lines: Iterable[str], separator: str, strict: bool) -> "Reader":
    if separator == "space":  # Tabs and full-width spaces align columns too.
        lines = (line.replace("\t", " ").replace("\u3000", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=SEPARATORS[separator], skipinitialspace=True, strict=strict)


def _records(path: Path, lines: Iterable[str], separator: str) -> Iterator[Record]:
    """Yield each row with the line on which it starts. A quoted cell may span several lines."""
    reader = _csv_reader(_without_spaces_after_quotes(lines, separator), separator, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError("error.open_quote", file=path.name, line=line) from error


def _without_spaces_after_quotes(lines: Iterable[str], separator: str) -> Iterator[str]:
    """Return the lines without any spaces between a closing quote and the end of its cell.

    A strict reader catches unclosed quotes, but would refuse those spaces.
    """
    spaces = re.compile(rf'(?<=[^"]") +(?=[{SEPARATORS[separator]}\r\n]|$)')
    return (spaces.sub("", line) if '" ' in line else line for line in lines)


def read_plain_rows(
    content: TextContent, separator: str, first_line: int, names: list[str]
) -> pa.Table | None:
    """Return the rows as a table of texts, or None unless each line is one row of full width.

    Where it applies, this is ten times as fast as `text_records`.

    Args:
        separator: A key of `SEPARATORS`.
        first_line: The line of the first data row, counted from 1. Those above it are skipped.
        names: The name of each column.
    """
    data = content.data
    encoding = content.encoding
    if separator in ("space", "wide_comma") or (encoding != "utf_8" and "utf" in encoding):
        return None
    end_of_line_one = data.find(b"\n")
    if data.find(b'"', end_of_line_one) >= 0:  # Quoted cells may span lines.
        return None
    reading = pyarrow.csv.ReadOptions(
        use_threads=False, skip_rows=first_line - 1, column_names=names, encoding=encoding
    )
    parsing = pyarrow.csv.ParseOptions(delimiter=SEPARATORS[separator], ignore_empty_lines=False)
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()))
    try:
        table = pyarrow.csv.read_csv(pa.py_buffer(data), reading, parsing, as_text)
    except pa.ArrowInvalid:
        return None
    return pa.table([pc.utf8_trim_whitespace(column) for column in table.columns], names)
