"""A file's cells as text, with the line that each row came from."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask
from lane_departure.core.errors import InputError
from lane_departure.inputs.numbers import grouped_by, parse_numbers

UNSAVED_FORMULA = "#FORMULA!"
# #N/A is not among them: it is how a spreadsheet says "no value".
_FAULTS = r"#(DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|FORMULA!)"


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


def value_keys(cells: "pd.Series[str]", decimal: str = "point") -> "pd.Series[str]":
    """One spelling for each value: `Yes` is `yes `, and `1.0` is `1`."""
    codes, distinct = pd.factorize(cells)
    numbers, _ = parse_numbers(pd.Series(distinct, dtype="str"), decimal)
    keys = [
        str(int(number)) if number.is_integer() and abs(number) < 2**53 else name_key(text)
        for text, number in zip(distinct, numbers.tolist(), strict=True)
    ]
    return pd.Series(pd.array(keys, dtype="str").take(codes), index=cells.index)


@dataclass(frozen=True)
class Sheet:
    file: str
    cells: pd.DataFrame
    """Stripped text under unique names, indexed by line."""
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

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    def _matches(self, name: str) -> list[str]:
        if name in self.cells.columns:
            return [name]
        return [column for column in self.names if name_key(column) == name_key(name)]

    def has(self, name: str) -> bool:
        return bool(self._matches(name))

    def find(self, name: str, setting: str) -> str:
        """The column that a setting means."""
        matches = self._matches(name)
        if len(matches) != 1:
            key = "error.several_columns" if matches else "error.no_column"
            raise InputError(
                key, file=self.file, name=name, setting=setting, columns=matches or self.names
            )
        return matches[0]

    def parse(self, name: str) -> tuple[Floats, Mask]:
        """A column's numbers, and which of its cells are neither a number nor missing."""
        return parse_numbers(self.cells[name], self.decimal or "point")

    def keys(self, name: str) -> "pd.Series[str]":
        return value_keys(self.cells[name], self.decimal or "point")

    def without(self, missing: Codes, columns: list[str]) -> Self:
        """With the cells of these columns emptied that hold one of their codes."""
        if not missing:
            return self
        cells = self.cells.copy(deep=False)
        for name in columns:
            spelt = pd.Series(codes_of(name, missing), dtype="str")
            numeric, _ = parse_numbers(spelt, "point")
            as_text = cells[name].str.lower().isin(spelt.str.lower())
            cells[name] = cells[name].mask(as_text | np.isin(self.parse(name)[0], numeric), "")
        return replace(self, cells=cells)

    def has_faults(self, name: str) -> bool:
        return bool(self.cells[name].str.fullmatch(_FAULTS).any())

    def refuse_faults(self, name: str) -> None:
        """Stops at a formula that has no value."""
        cells = self.cells[name]
        self.refuse(name, (cells == UNSAVED_FORMULA).to_numpy(), "error.unsaved_formula")
        self.refuse(name, cells.str.fullmatch(_FAULTS).to_numpy(), "error.formula_error")

    def numbers(self, name: str, missing: Codes = ()) -> Floats:
        """A numeric column, NaN where a cell is empty or holds one of the `missing` codes."""
        sheet = self.without(missing, [name])
        cells = sheet.cells[name]
        values, unreadable = sheet.parse(name)
        if unreadable.any():
            sheet.refuse_faults(name)
            sheet.refuse(name, unreadable, "error.not_a_number")
        for mark in self.doubtful_marks:
            doubtful = cells.str.fullmatch(grouped_by(mark)).to_numpy()
            self.refuse(name, doubtful, "error.decimal_mark")
        return values

    def refuse(self, name: str, faulty: Mask, key: str) -> None:
        """Stops at the first faulty cell of a column, if there is one."""
        if faulty.any():
            first = int(faulty.argmax())
            raise InputError(
                key,
                file=self.file,
                line=int(self.cells.index[first]),
                column=name,
                value=self.cells[name].iloc[first][:60],
            )
