"""What a step is given."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from pydantic import BaseModel

from lane_departure.core.arrays import Tables
from lane_departure.core.contracts import check_columns
from lane_departure.core.rows import Rows
from lane_departure.core.storage import StoredTables, read_table, write_table
from lane_departure.core.wording.catalogue import Words

Section = TypeVar("Section", bound=BaseModel)


@dataclass
class Job:
    """A job's files, and as `job["seed"]` the settings and other values that its rule passes."""

    results: Path
    inputs: list[Path]
    outputs: list[Path]
    named: dict[str, list[Path]]
    """The inputs that the rule names."""
    values: dict[str, Any]
    words: Words
    notices: list[str] = field(default_factory=list)
    """Sentences for the terminal."""

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def settings(self, section: type[Section]) -> Section:
        """With the defaults for whatever the rule does not pass."""
        return section(**{k: v for k, v in self.values.items() if k in section.model_fields})

    @cached_property
    def tables(self) -> StoredTables:
        return StoredTables(
            [
                path
                for path in self.inputs
                if path.is_relative_to(self.results) and path not in self.named.get("new", [])
            ]
        )

    def input(self, name: str) -> Path:
        return self.named[name][0]

    def read_all(self, name: str) -> list[pd.DataFrame]:
        return [read_table(path) for path in self.named[name]]

    def rows(self) -> Rows:
        return Rows.from_tables(self.tables["rows"], self.tables["split"])

    def write(self, tables: Tables) -> None:
        """Writes each table to the outputs that bear its name."""
        for path in self.outputs:
            if path.stem in tables and path.suffix in (".csv", ".parquet"):
                if path.parent.name == "tables":
                    by_paper = path.parents[1] != self.results
                    check_columns(path.stem, tables[path.stem].columns, by_paper)
                write_table(tables[path.stem], path)
