"""Delimited or space-aligned text, gzipped or not, to records."""

import csv
import gzip
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from charset_normalizer import CharsetMatch, from_bytes

from lane_departure.core.errors import InputError
from lane_departure.inputs.layout import SAMPLE_ROWS, Record, extent
from lane_departure.inputs.limits import LIMITS, within_limits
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


def text_records(
    path: Path, lines: Iterator[str], separator: str | None
) -> tuple[Iterator[Record], str]:
    """The records, and the name of the separator between their cells."""
    sample = list(islice(lines, SAMPLE_ROWS))
    if any("\0" in line for line in sample):
        raise InputError("error.not_text", file=path.name)
    text = "".join(sample[:60])
    present = [name for name, mark in SEPARATORS.items() if mark in text] or ["tab"]
    if separator is None:
        separator = max(present, key=lambda name: _fit(sample[:60], name) if present[1:] else 0)
        # With one column, a mark that occurs is part of its cells.
        separator = separator if _is_common(sample[:60], SEPARATORS[separator]) else "tab"
    return _records(path, chain(sample, lines), separator), separator


def _is_common(lines: list[str], mark: str) -> bool:
    filled = [line for line in lines if line.strip()]
    return 2 * sum(mark in line.strip("\r\n ") for line in filled) >= len(filled)


def open_bytes(path: Path) -> io.BufferedIOBase:
    """The file's content, gzipped or not."""
    with path.open("rb") as stream:
        gzipped = stream.read(2) == b"\x1f\x8b"
    return gzip.GzipFile(path) if gzipped else path.open("rb")


def text_bytes(path: Path, encoding: str | None) -> tuple[bytes, str, str]:
    """The content, its encoding, and that again if it is a guess."""
    with open_bytes(path) as stream:
        _measure(path, stream)
    with open_bytes(path) as stream:
        data = _without_padding(stream.read())
    matches = from_bytes(data, cp_isolation=[encoding] if encoding else ENCODINGS, threshold=1)
    match = min(matches, key=_unlikeliness, default=None)
    if match is None:
        raise InputError("error.not_text", file=path.name)
    used = "utf_8" if "utf_8" in match.could_be_from_charset else match.encoding
    used = used.replace("gb2312", "gb18030")
    return data, used, "" if encoding or "utf" in used else used


def text_lines(data: bytes, encoding: str) -> Iterator[str]:
    text = io.TextIOWrapper(io.BytesIO(data), encoding=encoding, newline="")
    return (line.lstrip("\ufeff") for line in text)


def plain_rows(
    data: bytes, encoding: str, separator: str, first_line: int, names: list[str]
) -> pa.Table | None:
    """Ten times as fast as `text_records`, if each line from the first is one row of full width."""
    if separator in ("space", "wide_comma") or (encoding != "utf_8" and "utf" in encoding):
        return None
    if data.find(b'"', data.find(b"\n")) >= 0:  # Quoted cells may span lines.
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
    return pa.table([*map(pc.utf8_trim_whitespace, table.columns)], names)


def _without_padding(data: bytes) -> bytes:
    """A logger that loses power leaves zeros, after a last line that may stop in any cell."""
    if not data.endswith(b"\0" * 4):
        return data
    complete, newline, last = data.rstrip(b"\0").rpartition(b"\n")
    return complete + newline + re.sub(rb"[,;\t| ][^,;\t| ]*$", b"", last)


def _unlikeliness(match: CharsetMatch) -> tuple[bool, bool, float, int]:
    """The library's own order favours prose, which a table of numbers never is."""
    places = [ENCODINGS.index(name) for name in match.could_be_from_charset if name in ENCODINGS]
    # No Western word has three accented letters or signs in a row.
    garbled = match.encoding == "cp1252" and re.search(rb"[\x80-\xff]{3}", match.raw) is not None
    return 0 not in places, garbled, match.chaos, min(places, default=0)


def _measure(path: Path, stream: io.BufferedIOBase) -> None:
    """A first pass that keeps nothing, so that a file past the limits costs no memory."""
    size = rows = cells = 0
    while block := stream.read(LIMITS["line_bytes"] + 1):
        breaks = block.count(b"\n") or block.count(b"\r")
        size = size + len(block)
        rows = rows + breaks
        within_limits(path, bytes=size, rows=rows, line_bytes=0 if breaks else len(block))
        # The cells are estimated from a piece of each block.
        piece = block[:100_000]
        marks = max(piece.count(mark) for mark in b",;\t|") + piece.count(b"\n")
        cells += max(marks, len(piece.split())) * len(block) // len(piece)
        within_limits(path, cells=cells)


def _reader(lines: Iterable[str], separator: str, strict: bool) -> "Reader":
    if separator == "space":
        lines = (line.replace("\t", " ").replace("\u3000", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=SEPARATORS[separator], skipinitialspace=True, strict=strict)


def _fit(sample: list[str], separator: str) -> float:
    """How well a separator cuts the lines into equally many cells that hold numbers."""
    try:
        rows = [row for row in _reader(sample, separator, strict=False) if any(row)]
    except csv.Error:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or widths.total() < max(len(rows) / 2, min(len(rows), 2)):
        return 0
    if separator == "space" and len(rows[0]) == 1 and len(re.findall("[,;|]", rows[0][0])) > 1:
        return 0  # The header has another separator.
    cells = [cell.strip() for row in rows for cell in row if cell.strip()]
    numeric = (1 + sum(map(looks_numeric, cells))) / (1 + len(cells))
    # Spaces also occur inside cells, so they must do clearly better to count as the separator.
    extents = Counter(extent(row) for row in rows if len(row) > 1)  # despite trailing separators
    regular = max(*widths.values(), *extents.values()) / widths.total()
    return numeric * regular * (0.9 if separator == "space" else 1)


def _records(path: Path, lines: Iterable[str], separator: str) -> Iterator[Record]:
    reader = _reader(_padding_removed(lines, separator), separator, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError("error.open_quote", file=path.name, line=line) from error


def _padding_removed(lines: Iterable[str], separator: str) -> Iterator[str]:
    """A strict reader catches unclosed quotes, but would refuse spaces after a closed one."""
    padded = re.compile(rf'(?<=[^"]") +(?=[{SEPARATORS[separator]}\r\n]|$)')
    return (padded.sub("", line) if '" ' in line else line for line in lines)
