"""Finds the header and the width of a table among its first records."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high, mode
from typing import TypeAlias

from lane_departure.core.errors import InputError
from lane_departure.inputs.number_cells import looks_like_text, looks_numeric

SAMPLE_ROWS = 200
_UNIT = re.compile(
    r"[(\[（].*|1?/?([ckm]?m|m?s|h|mph|rad|deg|g|hz|°c?|%|-)(/(s|h|k?m)[2²]?)?", re.I
)
Record: TypeAlias = tuple[int, list[str]]
"""A line number and the cells that start on it."""


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    header_line: int | None
    first_line: int
    """Lines above this one are the header or titles."""
    width: int
    units: Sequence[str] = ()


def find_layout(file: str, sample: list[Record], header: bool | None, padded: bool) -> Layout:
    """`padded` says that a short record is merely one whose last cells are empty."""
    rows = [(line, [cell.strip() for cell in cells]) for line, cells in sample]
    rows = [(line, cells) for line, cells in rows if any(cells)]
    if not rows or (len(rows) == 1 and not any(map(looks_numeric, rows[0][1]))):
        raise InputError("error.empty_file", file=file)
    start = _first_data_row(rows)
    body = [cells for _, cells in rows[start:]]
    extents = [extent(cells) for cells in body]
    width = max(extents) if padded else min(max(extents), mode(map(len, body)))

    above = [row for row in rows[:start] if _filled(row[1]) > width / 2 or width == 1]
    named: Record | None = None
    if header is not False and (joined := _two_row_header(rows[:start], width)):
        named = joined
    elif header is not False and above:
        # Of equally full rows, the last one that follows a gap or starts the block is the header.
        fullest = max(min(_filled(cells), width) for _, cells in above)
        best = dict(row for row in above if min(_filled(row[1]), width) == fullest)
        line = max(line for line in best if line - 1 not in best)
        named = line, best[line]
    elif header or (header is None and _is_header(file, rows[start], body[1:])):
        named = rows[start]
    if named is None:
        return Layout(None, None, _first_unnamed_line(rows, start, width), width)

    line, names = named
    counts_rows = [cells[0] for cells in body[:2]] == ["1", "2"]
    if len(names) == width - 1 and counts_rows and not padded:
        names = ["", *names]  # R writes no name above its row numbers.
    width = max(extent(names), width if padded else min(width, len(names)))
    between = [row for row in rows[:start] if row[0] > line]
    has_units = len(between) == 1 and _gives_units(between[0][1], body)
    first_line = (between[0][0] if has_units else line) + 1
    return Layout(
        (names + [""] * width)[:width], line, first_line, width, between[0][1] if has_units else ()
    )


def _two_row_header(above: list[Record], width: int) -> Record | None:
    """Names under headings that span several columns, as merged cells leave them."""
    if len(above) > 2 and all(_UNIT.fullmatch(cell) for cell in above[-1][1] if cell):
        above = above[:-1]
    if len(above) < 2 or above[-2][0] + 1 != above[-1][0]:
        return None
    upper, lower = ((cells + [""] * width)[:width] for _, cells in above[-2:])
    spanned = [not top or top == before for before, top in pairwise(["", *upper])]
    if _filled(upper) < 2 or not any(map(all, zip(spanned, lower, strict=True))):
        return None
    if len(set(lower) - {""}) == width:  # The lower row needs no help.
        return None
    names = []
    heading = ""
    for top, name in zip(upper, lower, strict=True):
        heading = top or heading
        unclear = not name or lower.count(name) > 1 or _UNIT.fullmatch(name)
        names.append(f"{heading} {name}".strip() if unclear else name)
    return above[-1][0], names


def _gives_units(cells: list[str], body: list[list[str]]) -> bool:
    """Whether the row under the header has no number, and nothing that data rows also hold."""
    in_data = {(place, cell) for row in body for place, cell in enumerate(row) if cell}
    return not any(map(looks_numeric, cells)) and in_data.isdisjoint(enumerate(cells))


def unique_names(header: list[str] | None, width: int) -> list[str]:
    """Names on one line each: f1, f2, … without a header, and `name (2)` for a repeat."""
    if header is None:
        return [f"f{position}" for position in range(1, width + 1)]
    seen: Counter[str] = Counter()
    names = []
    for position, cell in enumerate(header, start=1):
        printable = "".join(c if c.isprintable() else " " for c in cell)
        name = base = " ".join(printable.split()) or f"({position})"
        while seen[name]:
            seen[base] += 1
            name = f"{base} ({seen[base]})"
        seen[name] += 1
        names.append(name)
    return names


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def extent(cells: list[str]) -> int:
    return max((position for position, cell in enumerate(cells, start=1) if cell), default=0)


def _first_data_row(rows: list[Record]) -> int:
    counts = [sum(map(looks_numeric, cells)) for _, cells in rows]
    usual = median_high([count for count in counts if count] or [0])
    start = next((n for n, count in enumerate(counts) if count > usual / 2), min(1, len(rows) - 1))
    # A row of placeholders such as `.`, or with a few numbers among its gaps, is data too.
    while start > 1 and _is_gappy_data(rows[start - 1][1], rows[start][1]):
        start -= 1
    return start


def _is_gappy_data(cells: list[str], below: list[str]) -> bool:
    pairs = zip(cells, below, strict=False)
    names_a_number = any(
        looks_like_text(cell) and not looks_like_text(other) for cell, other in pairs
    )
    return not names_a_number and (set(cells) - {"-", ""} != set() and len(cells) >= extent(below))


def _first_unnamed_line(rows: list[Record], start: int, width: int) -> int:
    """Without a header, a row that has gaps but no text is data, however few its numbers."""
    while start and len(cells := rows[start - 1][1]) >= width:
        if any(map(looks_like_text, cells[:-1])):
            break
        start -= 1
    return rows[start][0]


def _is_header(file: str, first: Record, rest: list[list[str]]) -> bool:
    """Whether a row of mostly numbers names the columns, as pandas' 0, 1, 2, … does."""
    line, cells = first
    numeric = [cell for cell in cells if looks_numeric(cell)]
    if len(numeric) > 2 and any(
        numeric == [str(start + step) for step in range(len(numeric))] for start in (0, 1)
    ):
        return True
    for position, cell in enumerate(cells):
        below = [row[position] for row in rest if position < len(row)]
        if looks_like_text(cell) and sum(map(looks_numeric, below)) > len(below) / 2:
            raise InputError("error.header_or_data", file=file, line=line, value=cell[:60])
    return False
