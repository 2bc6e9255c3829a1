"""What the workbook reader leaves out, found in the XML of xlsx and ods.

That is formulas without a saved value, hidden rows and, in ods, errors and merged cells. The same
pass checks each sheet's size, since the reader reserves memory for every cell up to the farthest.
"""

import re
import zipfile
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import IO, TypeAlias
from xml.etree.ElementTree import Element, fromstring, iterparse

from lane_departure.inputs.limits import within_limits
from lane_departure.inputs.sheet import UNSAVED_FORMULA

Range: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""Its first and its last cell, by row and column from 0."""
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


@dataclass
class Extras:
    faults: dict[tuple[int, int], str] = field(default_factory=dict)
    """What a cell is to be read as, by its line (from 1) and position (from 0)."""
    hidden: set[int] = field(default_factory=set)
    merged: list[Range] | None = None
    """None where the reader gives them."""


def extras_by_sheet(path: Path) -> dict[str, Extras]:
    with zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            return _in_ods(path, archive.open("content.xml"))
        book = fromstring(archive.read("xl/workbook.xml"))
        links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.get("Id"): link.get("Target", "") for link in links}
        recalculates = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
        found = {}
        for sheet in book.iterfind(".//{*}sheet"):
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            part = parts[link][1:] if parts[link].startswith("/") else f"xl/{parts[link]}"
            found[sheet.get("name", "")] = _in_xlsx(path, archive.open(part), recalculates)
        return found


def _in_xlsx(path: Path, stream: IO[bytes], recalculates: bool) -> Extras:
    saved: dict[tuple[int, int], str | None] = {}
    line = 0
    width = 0
    hidden = set()
    for _, row in iterparse(stream):
        if not row.tag.endswith("}row"):
            continue
        line = int(row.get("r", line + 1))
        position = -1
        hidden |= {line} if row.get("hidden") in ("1", "true") else set()
        for cell in row:
            position = _position(cell.get("r")) if "r" in cell.attrib else position + 1
            if len(cell):
                width = max(width, position + 1)
                if cell[0].tag.endswith("}f"):
                    # An empty result is saved too, but as text.
                    empty = "" if cell.get("t") == "str" else None
                    saved[line, position] = cell.findtext("{*}v") or empty
        if any(map(len, row)):
            within_limits(path, columns=width, cells=line * width)
        row.clear()
    # Some writers save 0 for every formula, and leave the arithmetic to Excel.
    placeholder = "0" if recalculates and set(saved.values()) == {"0"} else None
    return Extras({at: UNSAVED_FORMULA for at in saved if saved[at] == placeholder}, hidden)


def _position(reference: str | None) -> int:
    position = 0
    for letter in re.sub(r"[\d$]", "", reference or "").upper():
        position = 26 * position + ord(letter) - ord("A") + 1
    return position - 1


def _in_ods(path: Path, stream: IO[bytes]) -> dict[str, Extras]:
    merged: list[Range] = []
    sheets = {}
    extras = Extras()
    line = 0
    width = 0
    for _, element in iterparse(stream):
        if element.tag == f"{_TABLE}table":
            sheets[element.get(f"{_TABLE}name", "")] = replace(extras, merged=merged)
            extras = Extras()
            merged = []
            line = 0
            width = 0
        elif element.tag == f"{_TABLE}table-row":
            first = line + 1
            line = line + _count(element, "rows-repeated")
            position = 0
            for cell in element:
                start = position
                position = position + _count(cell, "columns-repeated")
                fault = _ods_fault(cell)
                if not (fault or len(cell) or f"{_OFFICE}value-type" in cell.attrib):
                    continue
                width = max(width, position)
                lines = range(first, line + 1)
                within_limits(path, columns=width, cells=line * width)
                extras.faults |= dict.fromkeys(
                    product(lines, range(start, position)) if fault else (), fault
                )
                extras.hidden.update(
                    lines if element.get(f"{_TABLE}visibility", "visible") != "visible" else ()
                )
                down, across = (
                    _count(cell, f"{direction}-spanned") - 1 for direction in ("rows", "columns")
                )
                if down or across:
                    merged.append(((first - 1, start), (first - 1 + down, start + across)))
            element.clear()
    return sheets


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _ods_fault(cell: Element) -> str:
    if any(key.endswith("}value-type") and value == "error" for key, value in cell.items()):
        shown = "".join(cell.itertext())
        return shown if shown.startswith("#") else "#VALUE!"
    unsaved = not len(cell) and f"{_OFFICE}value-type" not in cell.attrib
    return UNSAVED_FORMULA if unsaved and f"{_TABLE}formula" in cell.attrib else ""
