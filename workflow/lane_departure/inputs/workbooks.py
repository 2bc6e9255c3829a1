"""An Excel workbook to records."""

import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from lane_departure.errors import InputError
from lane_departure.inputs.layout import Record
from lane_departure.inputs.limits import within_limits
from lane_departure.inputs.numbers import looks_numeric
from lane_departure.inputs.sheet import name_key


def workbook_records(path: Path, wanted: str | None) -> Iterator[Record]:
    with zipfile.ZipFile(path) as archive:
        within_limits(path, bytes=sum(member.file_size for member in archive.infolist()))
    # Given a path, openpyxl would judge by the extension. Its warnings are about styling.
    with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
        book = load_workbook(stream, read_only=True, data_only=True)
        sheets = book.worksheets
        if wanted is None:
            tables = [s for s in sheets if s.sheet_state == "visible" and _holds_numbers(s)]
            chosen = tables or sheets[:1]
        else:
            chosen = [sheet for sheet in sheets if name_key(sheet.title) == name_key(wanted)]
        if len(chosen) != 1:
            titles = [sheet.title for sheet in chosen or sheets]
            raise InputError("error.which_sheet", file=path.name, sheets=titles)
        yield from enumerate(_rows(chosen[0]), start=1)


def _rows(sheet: Any) -> Iterable[list[str]]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
    for row in sheet.iter_rows(values_only=True):
        cells = ["" if value is None else str(value) for value in row]
        while cells and not cells[-1]:
            cells.pop()
        yield cells


def _holds_numbers(sheet: Any) -> bool:
    return any(sum(map(looks_numeric, row)) > 1 for row in islice(_rows(sheet), 100))
