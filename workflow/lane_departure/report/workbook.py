"""The report's tables as an Excel workbook: one sheet each, as printed, with numbers as numbers."""

import io
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple

import xlsxwriter

from lane_departure.core.wording.words import Words
from lane_departure.report.page import MISSING_DASH, Block

# A number as the report prints it, such as 1,200 or −0.25 or 3e−05 or 12%.
_NUMBER = r"[−-]?\d[\d,]*(?:\.\d+)?(?:e[−+-]\d+)?%?"
# A number, an interval in brackets, or both, such as 0.91 [0.88, 0.94].
_ESTIMATE = re.compile(rf"({_NUMBER})?\s?(?:\[({_NUMBER}),\s({_NUMBER})\])?")

_CAPTION_ROW = 0
_SOURCES_ROW = 1
_HEADER_ROW = 2
_MAX_COLUMN_WIDTH = 60  # letters
_COLUMN_PADDING = 3  # letters
_FIXED_DATE = datetime(2000, 1, 1)  # The same report must have the same bytes on any day.
# Excel's codes for the border of a cell.
_NO_LINE = 0
_THIN_LINE = 1
_MEDIUM_LINE = 2


class _Column(NamedTuple):
    """One column of a sheet, with its cells as the report prints them."""

    title: str
    cells: list[str]
    is_text: bool


class _CellParts(NamedTuple):
    """The value in a cell and the ends of its interval, as printed. What it lacks is empty."""

    value: str
    low: str = ""
    high: str = ""


def as_xlsx(blocks: list[Block], words: Words) -> bytes:
    """Return the content of an Excel file with a sheet for each table of the outline."""
    stream = io.BytesIO()
    book = xlsxwriter.Workbook(stream, {"in_memory": True})
    book.set_properties({"title": blocks[0]["text"], "created": _FIXED_DATE})

    @cache
    def style(**options: object) -> Any:
        return book.add_format(options)

    # The notices right below the title, such as that the data is synthetic, go on every sheet.
    below_title = takewhile(lambda block: block["kind"] == "notice", blocks[1:])
    notices = [block["text"] for block in below_title]
    tables = [block for block in blocks if block["kind"] == "table"]
    for table in tables:
        sheet = book.add_worksheet(table["label"].rstrip("."))
        caption = f"{table['label']} {table['caption']}"
        sheet.write_string(_CAPTION_ROW, 0, caption, style(bold=True))
        sources = " ".join([*table["sources"], *notices])
        sheet.write_string(_SOURCES_ROW, 0, sources, style(font_color="gray"))
        for position, column in enumerate(_columns(table, words)):
            _write_column(sheet, position, column, style)
    book.close()
    return stream.getvalue()


def _write_column(sheet: Any, position: int, column: _Column, style: Callable[..., Any]) -> None:
    """Write a column's title and cells. `style` turns options into one of the book's formats."""
    align = "left" if column.is_text else "right"
    title_style = style(bold=True, top=_MEDIUM_LINE, bottom=_THIN_LINE, align=align)
    sheet.write_string(_HEADER_ROW, position, column.title, title_style)
    sheet.set_column(position, position, _column_width(column))
    last_row = _HEADER_ROW + len(column.cells)
    for row, text in enumerate(column.cells, start=_HEADER_ROW + 1):
        bottom = _MEDIUM_LINE if row == last_row else _NO_LINE
        if not column.is_text and re.fullmatch(_NUMBER, text):
            number_style = style(num_format=_number_format(text), bottom=bottom)
            sheet.write_number(row, position, _number_value(text), number_style)
        else:
            sheet.write_string(row, position, text, style(bottom=bottom, align=align))


def _column_width(column: _Column) -> int:
    # In this encoding a Latin letter has one byte and a Chinese character two, like their widths.
    longest = max(len(text.encode("gb18030")) for text in (column.title, *column.cells))
    return min(_MAX_COLUMN_WIDTH, _COLUMN_PADDING + longest)


def _columns(table: Block, words: Words) -> Iterator[_Column]:
    """Yield the columns of a table's sheet."""
    for position, title in enumerate(table["header"]):
        cells = [row[position] for row in table["rows"]]
        if position < table["text_columns"]:
            yield _Column(title, cells, is_text=True)
        else:
            yield from _number_columns(title, cells, words)


def _number_columns(title: str, cells: list[str], words: Words) -> Iterator[_Column]:
    """Yield a column for the values, and one for each end of the intervals, unless it is empty."""
    split_cells = [_split_cell(cell) for cell in cells]
    values = [parts.value for parts in split_cells]
    lows = [parts.low for parts in split_cells]
    highs = [parts.high for parts in split_cells]
    has_intervals = any(lows)
    # If the cells hold nothing at all, one empty column stays, to show the title.
    if any(values) or not has_intervals:
        yield _Column(words("report.ends.value", title=title), values, is_text=False)
    if has_intervals:
        yield _Column(words("report.ends.low", title=title), lows, is_text=False)
        yield _Column(words("report.ends.high", title=title), highs, is_text=False)


def _split_cell(cell: str) -> _CellParts:
    match = _ESTIMATE.fullmatch(cell)
    if match:
        return _CellParts(*match.groups(default=""))
    return _CellParts(value=cell.replace(MISSING_DASH, ""))


def _plain_digits(text: str) -> str:
    """Return a printed number in the form that Python reads: `−1,200.5%` gives `-1200.5`."""
    return text.replace("−", "-").replace(",", "").removesuffix("%")


def _number_value(text: str) -> float:
    digits = _plain_digits(text)
    # The exponent moves the decimal point without the rounding error of a division by 100.
    return float(f"{digits}e-2") if text.endswith("%") else float(digits)


def _number_format(text: str) -> str:
    """Return Excel's format that shows a number as it is printed: `12.5%` gives `0.0%`."""
    digits = _plain_digits(text)
    if "e" in digits:
        return "General"
    number_format = "#,##0" if "," in text else "0"
    _, _, decimals = digits.partition(".")
    if decimals:
        number_format += "." + "0" * len(decimals)
    if text.endswith("%"):
        number_format += "%"
    return number_format
