"""A file's cells, with the line that each row came from."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from lane_departure.core.arrays import Floats, Mask
from lane_departure.core.errors import InputError
from lane_departure.inputs.number_cells import grouped_by, parse_numbers

UNSAVED_FORMULA = "#FORMULA!"
_MOST_CODES = 5  # More words in a column of numbers are no codes for "no value".
# #N/A is not among them: it is how a spreadsheet says "no value".
_FAULTS = r"#(DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|FORMULA!)"
_ZERO_FRACTION = re.compile(r"^(-?\d+)[.,]0+$")


Codes = Sequence[float | str] | Mapping[str, Sequence[str]]
"""For "no value": in every column, or by column."""


def codes_of(column: str, missing: Codes) -> list[str]:
    if isinstance(missing, Mapping):
        missing = [
            c for name in missing if name_key(name) == name_key(column) for c in missing[name]
        ]
    return [str(code) for code in missing]


def name_key(name: str) -> str:
    """What is left of a name or label when letter case, width and spaces do not count."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def text_keys(cells: "pd.Series[str]") -> "pd.Series[str]":
    """One spelling for each name: `Rain` is `rain `, and `7.0` is `7`, but `007` is not."""
    codes, distinct = pd.factorize(cells)
    keys = [_ZERO_FRACTION.sub(r"\1", name_key(text)) for text in distinct.tolist()]
    return pd.Series(pd.array(keys, dtype="str").take(codes), index=cells.index)


def value_keys(cells: "pd.Series[str]", decimal: str = "point") -> "pd.Series[str]":
    """One spelling for each value: `Yes` is `yes `, and `01`, `1.0` and `1E0` are `1`."""
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    texts = as_text(pd.Series(distinct))
    keys = [
        str(int(number)) if number.is_integer() and abs(number) < 2**53 else name_key(text)
        for text, number in zip(texts, parse_numbers(texts, decimal)[0].tolist(), strict=True)
    ]
    return pd.Series(pd.array(keys, dtype="str").take(codes), index=cells.index)


def as_text(cells: "pd.Series[Any]") -> "pd.Series[str]":
    if isinstance(cells.dtype, pd.StringDtype):
        return cells
    text = pa.array(cells, from_pandas=True).cast(pa.large_string()).fill_null("")
    return pd.Series(text, cells.index, dtype="str")


@dataclass(frozen=True)
class Sheet:
    file: str
    cells: pd.DataFrame
    """Under unique names and indexed by line: numbers if the file types them, or else text."""
    has_header: bool = True
    decimal: str | None = "point"
    """None when the file does not settle it."""
    doubtful_marks: str = ""
    """Marks that could then be either decimal or thousands marks."""
    skipped: dict[int, str] = field(default_factory=dict)
    """Why each other line is not data: title, empty, note, header_again or cut_off."""
    units: dict[str, str] = field(default_factory=dict)
    """As a row of units gives them."""
    separator: str = ""
    guess: str = ""
    """The encoding that was assumed, if the file is not Unicode and no setting names one."""
    categories: frozenset[str] = frozenset()
    """The columns that the file itself declares to be categories."""
    hidden: int = 0
    """The rows of data that a spreadsheet would not show."""
    _parsed: dict[str, tuple[Floats, Mask]] = field(default_factory=dict, init=False, repr=False)

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    def matches(self, name: str) -> list[str]:
        if name in self.cells.columns:
            return [name]
        return [column for column in self.names if name_key(column) == name_key(name)]

    def own_name(self, column: str) -> str:
        """Without what was added to tell it from others."""
        return column

    def has(self, name: str) -> bool:
        return bool(self.matches(name))

    def find(self, name: str, setting: str) -> str:
        """The column that a setting means."""
        matches = self.matches(name)
        if len(matches) != 1:
            key = "error.several_columns" if matches else "error.no_column"
            raise InputError(
                key, file=self.file, name=name, setting=setting, columns=matches or self.names
            )
        return matches[0]

    def text(self, name: str) -> "pd.Series[str]":
        return as_text(self.cells[name])

    def is_text(self, name: str) -> bool:
        return isinstance(self.cells[name].dtype, pd.StringDtype)

    def parse(self, name: str) -> tuple[Floats, Mask]:
        """A column's numbers, and which of its cells are neither a number nor missing."""
        if name not in self._parsed:
            if self.is_text(name):
                self._parsed[name] = parse_numbers(self.cells[name], self.decimal or "point")
            else:
                values = self.cells[name].to_numpy(np.float64, na_value=np.nan)
                self._parsed[name] = values, np.isinf(values)
        return self._parsed[name]

    def keys(self, name: str) -> "pd.Series[str]":
        return value_keys(self.cells[name], self.decimal or "point")

    def without(self, missing: Codes, columns: list[str]) -> Self:
        """With the cells of these columns emptied that hold one of their codes."""
        if not (columns := [name for name in columns if codes_of(name, missing)]):
            return self
        cells = self.cells.copy(deep=False)
        for name in columns:
            spelt = pd.Series(codes_of(name, missing), dtype="str")
            numeric, _ = parse_numbers(spelt, "point")
            is_code = np.isin(self.parse(name)[0], numeric)
            if self.is_text(name) or self.parse(name)[1].any():
                is_code |= self.text(name).str.lower().isin(spelt.str.lower())
            cells[name] = cells[name].mask(is_code, "" if self.is_text(name) else None)
        return replace(self, cells=cells)

    def has_faults(self, name: str) -> bool:
        return bool(self.parse(name)[1].any() and self.text(name).str.fullmatch(_FAULTS).any())

    def refuse_faults(self, name: str) -> None:
        """Stops at a formula that has no value."""
        if not self.has_faults(name):
            return
        cells = self.text(name)
        self.refuse(name, (cells == UNSAVED_FORMULA).to_numpy(), "error.unsaved_formula")
        self.refuse(name, cells.str.fullmatch(_FAULTS).to_numpy(), "error.formula_error")

    def numbers(self, name: str, missing: Codes = ()) -> Floats:
        """A numeric column, NaN where a cell is empty or holds one of the `missing` codes."""
        sheet = self.without(missing, [name])
        values, unreadable = sheet.parse(name)
        if unreadable.any():
            sheet.refuse_faults(name)
            sheet.refuse(name, unreadable, "error.not_a_number", as_missing=True)
        for mark in self.doubtful_marks if sheet.is_text(name) else "":
            doubtful = sheet.cells[name].str.fullmatch(grouped_by(mark)).to_numpy()
            self.refuse(name, doubtful, "error.decimal_mark")
        return values

    def refuse(self, name: str, faulty: Mask, key: str, as_missing: bool = False) -> None:
        """Stops at the first faulty cell of a column, if there is one."""
        if not faulty.any():
            return
        found = as_text(self.cells[name][faulty])
        where = {"file": self.file, "line": int(found.index[0]), "column": name}
        error = InputError(key, value=found.iloc[0][:60], **where)
        if as_missing and found.nunique() <= _MOST_CODES:
            raise error.proposing(missing={name: found.unique().tolist()})
        raise error.proposing(ignore=[name]) if as_missing else error
