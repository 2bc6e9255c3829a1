"""Cells of text to numbers, as people and spreadsheets write them."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lane_departure.core.arrays import Floats, Mask

MISSING_WORDS = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "none", "\\n", "缺失"}
    | {".", "-", "--", "–", "—", "?", "/"}
)
_PLAIN = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?"
_ANY_NUMBER = re.compile(
    r"'?[+\-−－(]?([.,]?\d+([.,．'’\u00a0\u202f]\d+| \d{3}(?!\d))*\.?(e[+-]?\d+)? ?[%)-]?|inf)",
    re.I,
)
_MARKS = {"point": (".", ","), "comma": (",", ".")}


def grouped_by(mark: str) -> str:
    """The pattern of a whole number with this mark between its thousands."""
    return rf"[+-]?[1-9][0-9]{{0,2}}([{mark}][0-9]{{3}})+"


def looks_numeric(cell: str) -> bool:
    return _ANY_NUMBER.fullmatch(cell) is not None


def looks_like_text(cell: str) -> bool:
    return not looks_numeric(cell) and cell.lower() not in MISSING_WORDS


def decimal_mark(cells: Collection[str]) -> str | None:
    """The mark that most telling cells use. `1,234` and `1.234` tell nothing."""

    def telling(mark: str, other: str) -> Iterator[str]:
        fraction = re.compile(rf"([+\-−]?\d*|{grouped_by(other)})[{mark}]\d+([eE][+-]?\d+)? ?%?")
        grouped = re.compile(grouped_by(mark))
        return (
            c for c in cells if mark in c and fraction.fullmatch(c) and not grouped.fullmatch(c)
        )

    enough = None if {",", "."} <= set("".join(cells)) else 1  # Without a rival, one vote wins.
    votes = {name: len([*islice(telling(*marks), enough)]) for name, marks in _MARKS.items()}
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def parse_numbers(cells: "pd.Series[str]", decimal: str) -> tuple[Floats, Mask]:
    """The numbers, NaN where there is none, and which cells hold text or infinity."""
    if decimal == "point":
        try:
            values = _cast(cells.mask(cells == ""))
            return values, np.isinf(values)
        except pa.ArrowInvalid:
            pass  # Some cell is not plain, so every spelling is tried below.
    missing = cells.str.lower().isin(MISSING_WORDS).to_numpy()
    plain = _plain_spelling(cells, decimal)
    percent = plain.str.endswith("%").to_numpy()
    plain = plain.str.removesuffix("%")
    values = _cast(plain.where(plain.str.fullmatch(_PLAIN), "nan"))
    values = np.where(percent, values / 100, values)
    return values, ~missing & ~np.isfinite(values)


def _cast(cells: "pd.Series[str]") -> Floats:
    return np.array(pc.cast(pa.array(cells), pa.float64()), dtype=np.float64)


def _plain_spelling(cells: "pd.Series[str]", decimal: str) -> "pd.Series[str]":
    mark, other = _MARKS[decimal]
    text = cells if cells.str.isascii().all() else cells.str.normalize("NFKC")
    text = text.str.lower().str.removeprefix("'").str.replace("−", "-").str.replace(" %", "%")
    text = text.str.replace(r"^\(([0-9][^()]*)\)$|^([0-9][0-9.,]*)-$", r"-\1\2", regex=True)
    for separator in (other, " ", "'", "’"):
        grouped = text.str.fullmatch(rf"{grouped_by(separator)}([{mark}][0-9]*)?%?")
        if grouped.any():
            text = text.mask(grouped, text.str.replace(separator, ""))
    return text.str.replace(",", ".")
