"""A workbook (xlsx, xls or ods) to records."""

import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from lane_departure.core.errors import InputError
from lane_departure.inputs.formulas import Faults, hidden_faults
from lane_departure.inputs.layout import Record
from lane_departure.inputs.numbers import looks_numeric
from lane_departure.inputs.sheet import name_key


def workbook_records(path: Path, wanted: str | None) -> Iterator[Record]:
    faults = hidden_faults(path) if zipfile.is_zipfile(path) else {}
    try:
        # Given a path, the library would judge by the extension.
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            title = _choose_sheet(path, book, wanted, faults)
            yield from enumerate(_rows(book, title, faults.get(title, {})), start=1)
    except PasswordError as error:
        raise InputError("error.password", file=path.name) from error
    except CalamineError as error:
        raise InputError("error.damaged", file=path.name) from error


def _choose_sheet(
    path: Path, book: CalamineWorkbook, wanted: str | None, faults: dict[str, Faults]
) -> str:
    def holds_numbers(title: str) -> bool:
        rows = islice(_rows(book, title, faults.get(title, {})), 100)
        return any(sum(map(looks_numeric, row)) > 1 for row in rows)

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


def _rows(book: CalamineWorkbook, title: str, faults: Faults) -> Iterator[list[str]]:
    sheet = book.get_sheet_by_name(title, load_merged_cells=False)
    rows: Any = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for line, row in enumerate(rows, start=1):
        cells = [_as_text(value) for value in row]
        for position, fault in faults.get(line, {}).items():
            cells += [""] * (position + 1 - len(cells))
            cells[position] = fault
        while cells and not cells[-1]:
            cells.pop()
        yield cells


def _as_text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    if type(value) is date:  # Midnight, which must be spelt like the times around it.
        value = datetime.combine(value, time())
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
