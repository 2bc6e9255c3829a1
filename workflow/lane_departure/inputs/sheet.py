"""A file's cells as text, with the line that each row came from."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lane_departure.arrays import Floats, Mask
from lane_departure.errors import InputError
from lane_departure.inputs.numbers import grouped_by, parse_numbers


def name_key(name: str) -> str:
    """What is left of a name or label when letter case, width and spaces do not count."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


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

    def numbers(self, name: str, missing: Iterable[float | str] = ()) -> Floats:
        """A numeric column, NaN where a cell is empty or holds one of the `missing` codes."""
        cells = self.cells[name]
        values, unreadable = self.parse(name)
        if codes := [str(code) for code in missing]:
            numeric_codes, _ = parse_numbers(pd.Series(codes, dtype="str"), "point")
            coded = cells.isin(codes).to_numpy() | np.isin(values, numeric_codes)
            values, unreadable = np.where(coded, np.nan, values), unreadable & ~coded
        self.refuse(name, unreadable, "error.not_a_number")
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
