"""Finds the cells of a workbook that its reader would give as empty, though they are not.

These are formulas without a saved value and, in ods, errors. The same pass checks each sheet's
size, since the reader reserves memory for every cell up to the farthest.
"""

import re
import zipfile
from pathlib import Path
from typing import IO, TypeAlias
from xml.etree.ElementTree import Element, fromstring, iterparse

from lane_departure.inputs.limits import within_limits
from lane_departure.inputs.sheet import UNSAVED_FORMULA

Faults: TypeAlias = dict[int, dict[int, str]]
"""What a cell is to be read as, by its line (from 1) and position (from 0)."""

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


def hidden_faults(path: Path) -> dict[str, Faults]:
    """By the title of the sheet."""
    with zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            return _in_ods(path, archive.open("content.xml"))
        book = fromstring(archive.read("xl/workbook.xml"))
        links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.get("Id"): link.get("Target", "") for link in links}
        recalculates = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
        faults = {}
        for sheet in book.iterfind(".//{*}sheet"):
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            part = parts[link][1:] if parts[link].startswith("/") else f"xl/{parts[link]}"
            faults[sheet.get("name", "")] = _in_xlsx(path, archive.open(part), recalculates)
        return faults


def _in_xlsx(path: Path, stream: IO[bytes], recalculates: bool) -> Faults:
    saved: dict[tuple[int, int], str | None] = {}
    line = width = 0
    for _, row in iterparse(stream):
        if not row.tag.endswith("}row"):
            continue
        line, position = int(row.get("r", line + 1)), -1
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
    faults: Faults = {}
    for (line, position), value in saved.items():
        if value == placeholder:
            faults.setdefault(line, {})[position] = UNSAVED_FORMULA
    return faults


def _position(reference: str | None) -> int:
    position = 0
    for letter in re.sub(r"[\d$]", "", reference or "").upper():
        position = 26 * position + ord(letter) - ord("A") + 1
    return position - 1


def _in_ods(path: Path, stream: IO[bytes]) -> dict[str, Faults]:
    sheets: dict[str, Faults] = {}
    faults: Faults = {}
    line = width = 0
    for _, element in iterparse(stream):
        if element.tag == f"{_TABLE}table":
            sheets[element.get(f"{_TABLE}name", "")], faults, line, width = faults, {}, 0, 0
        elif element.tag == f"{_TABLE}table-row":
            first, line, position = line + 1, line + _repeats(element, "rows"), 0
            for cell in element:
                start, position = position, position + _repeats(cell, "columns")
                fault = _ods_fault(cell)
                if fault or len(cell) or f"{_OFFICE}value-type" in cell.attrib:
                    width = max(width, position)
                    within_limits(path, columns=width, cells=line * width)
                for each in range(first, line + 1) if fault else ():
                    faults.setdefault(each, {}).update(dict.fromkeys(range(start, position), fault))
            element.clear()
    return sheets


def _repeats(element: Element, direction: str) -> int:
    return int(element.get(f"{_TABLE}number-{direction}-repeated", 1))


def _ods_fault(cell: Element) -> str:
    if any(key.endswith("}value-type") and value == "error" for key, value in cell.items()):
        shown = "".join(cell.itertext())
        return shown if shown.startswith("#") else "#VALUE!"
    unsaved = not len(cell) and f"{_OFFICE}value-type" not in cell.attrib
    return UNSAVED_FORMULA if unsaved and f"{_TABLE}formula" in cell.attrib else ""
