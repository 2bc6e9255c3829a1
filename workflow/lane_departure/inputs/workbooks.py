"""A sheet of a workbook (xlsx, xls or ods), with its values as they are typed there."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from lane_departure.core.errors import InputError
from lane_departure.inputs.layout import Record
from lane_departure.inputs.number_cells import looks_numeric
from lane_departure.inputs.sheet import name_key
from lane_departure.inputs.workbook_xml import Extras, Range, extras_by_sheet


@dataclass(frozen=True)
class Page:
    rows: list[list[Any]]
    merged: list[Range]
    hidden: set[int]

    def records(self) -> Iterator[Record]:
        """As text, which is what the header and the remarks are found in."""
        for line, row in enumerate(self.rows, start=1):
            cells = [*map(_as_text, row)]
            yield line, cells[: max((n + 1 for n, cell in enumerate(cells) if cell), default=0)]

    def columns(self, lines: list[int], width: int) -> pd.DataFrame:
        """These lines, with each merged range filled. A column of nothing but numbers stays so."""
        cells = np.array([(row + [""] * width)[:width] for row in self.rows], dtype=object)
        for (top, left), (bottom, right) in self.merged:
            if lines[0] <= top + 1 <= len(cells) and left < width:
                cells[top : bottom + 1, left : right + 1] = cells[top, left]
        return pd.DataFrame(dict(enumerate(map(_column, cells[np.array(lines) - 1].T)))).set_axis(
            lines
        )


def read_workbook(path: Path, wanted: str | None) -> Page:
    extras = extras_by_sheet(path) if zipfile.is_zipfile(path) else {}
    try:
        # Given a path, the library would judge by the extension.
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            return _page(book, _choose_sheet(path, book, wanted, extras), extras)
    except PasswordError as error:
        raise InputError("error.password", file=path.name) from error
    except CalamineError as error:
        raise InputError("error.damaged", file=path.name) from error


def _choose_sheet(
    path: Path, book: CalamineWorkbook, wanted: str | None, extras: dict[str, Extras]
) -> str:
    def holds_numbers(title: str) -> bool:
        rows = islice(_page(book, title, extras).records(), 100)
        return any(sum(map(looks_numeric, row)) > 1 for _, row in rows)

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    titles = [sheet.name for sheet in sheets]
    if wanted is None:
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        chosen = visible if len(visible) == 1 else [*filter(holds_numbers, visible)] or visible
    else:
        chosen = [title for title in titles if name_key(title) == name_key(wanted)]
    if len(chosen) != 1:
        raise InputError("error.which_sheet", file=path.name, sheets=chosen or titles)
    return chosen[0]


def _page(book: CalamineWorkbook, title: str, extras: dict[str, Extras]) -> Page:
    of_sheet = extras.get(title, Extras())
    sheet = book.get_sheet_by_name(title, load_merged_cells=of_sheet.merged is None)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (line, position), fault in of_sheet.faults.items():
        rows += [[] for _ in range(line - len(rows))]
        rows[line - 1] += [""] * (position + 1 - len(rows[line - 1]))
        rows[line - 1][position] = fault
    return Page(
        rows,
        (sheet.merged_cell_ranges if of_sheet.merged is None else of_sheet.merged) or [],
        of_sheet.hidden,
    )


def _column(values: np.ndarray) -> "pd.Series[Any]":
    values = np.array([_plain(value) for value in values], dtype=object)
    if all(type(value) in (float, int) for value in values[values != ""]):
        return pd.Series(np.where(values == "", np.nan, values).astype(np.float64))
    return pd.Series([_as_text(value).strip() for value in values], dtype="str")


def _plain(value: object) -> object:
    return value.total_seconds() if isinstance(value, timedelta) else value


def _as_text(value: object) -> str:
    value = _plain(value)
    if isinstance(value, CellError):
        return value.value
    if type(value) is date:  # Midnight, which must be spelt like the times around it.
        value = datetime.combine(value, time())
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
