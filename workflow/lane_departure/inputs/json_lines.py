"""JSON Lines: one object on each line. Nested keys are joined by dots."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from lane_departure.core.errors import InputError
from lane_departure.inputs.sheet import Sheet


def looks_like_json(first_lines: list[str]) -> bool:
    """Also an array, or objects below a remark, so that the message can name the fault."""
    return re.search(r'^[\s\[]*\{\s*"', "".join(first_lines), re.MULTILINE) is not None


def json_lines_sheet(file: str, lines: Iterable[str]) -> Sheet:
    rows: dict[int, dict[str, str]] = {}
    skipped = {}
    broken = None
    for line, text in enumerate(lines, start=1):
        if not text.strip():
            skipped[line] = "empty"
            continue
        if broken:  # Only the last line may be cut short.
            raise InputError("error.bad_json", file=file, line=broken)
        try:
            rows[line] = dict(_cells(json.loads(text, parse_float=str, parse_int=str).items()))
        except (ValueError, AttributeError):
            skipped[line] = "cut_off"
            broken = line
    if broken and not rows:
        raise InputError("error.bad_json", file=file, line=broken)
    cells = pd.DataFrame(list(rows.values()), index=list(rows), dtype="str").fillna("")
    return Sheet(file, cells, skipped=skipped)


def _cells(pairs: Iterable[tuple[object, Any]], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in pairs:
        if isinstance(value, dict):
            yield from _cells(value.items(), f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", "" if value is None else str(value).strip()
