"""What a step is given.

Snakemake's own process makes each `Job`, and must start quickly. So whatever needs pandas is
imported only inside the methods that a step calls.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from pydantic import BaseModel

from lane_departure.core.wording.words import Words

if TYPE_CHECKING:
    import pandas as pd

    from lane_departure.core.rows import Rows

Section = TypeVar("Section", bound=BaseModel)


@dataclass
class Job:
    """One run of a rule: its files, and as `job["seed"]` the settings and values that it passes."""

    step: str
    """The module of `steps/` to run, such as `features.pca`."""
    input: dict[str, list[Path]]
    """The files under each name of the rule's `input`. Even a single file is in a list."""
    output: dict[str, list[Path]]
    log: Path
    build: Path
    """The folder in which all jobs write."""
    values: dict[str, Any]
    wildcards: dict[str, str] = field(default_factory=dict)
    language: str = "en"
    notices: list[str] = field(default_factory=list)
    """Sentences for the terminal."""

    def as_json(self) -> str:
        """Return the job as one line of JSON, to be sent to a worker."""
        content = {each.name: getattr(self, each.name) for each in fields(self)}
        return json.dumps(content, default=str)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Return the job whose `as_json` gave this `text`."""
        content = json.loads(text)
        for key in ("input", "output"):
            content[key] = {name: list(map(Path, files)) for name, files in content[key].items()}
        for key in ("log", "build"):
            content[key] = Path(content[key])
        return cls(**content)

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def settings(self, section: type[Section]) -> Section:
        """Return a section of the settings, with defaults for whatever the rule does not pass."""
        passed = {key: value for key, value in self.values.items() if key in section.model_fields}
        return section(**passed)

    @property
    def inputs(self) -> list[Path]:
        """Return all input files in one list."""
        return list(chain.from_iterable(self.input.values()))

    @property
    def outputs(self) -> list[Path]:
        """Return all output files in one list."""
        return list(chain.from_iterable(self.output.values()))

    @cached_property
    def words(self) -> Words:
        """Return the sentences of the user's language."""
        return Words(self.language)

    @cached_property
    def tables(self) -> Mapping[str, "pd.DataFrame"]:
        """Return the inputs, and the job's own tables, by name. Each is read when first used."""
        from lane_departure.core.storage import StoredTables

        # A user's new file could bear the name of one of our tables.
        generated = [path for path in self.inputs if path not in self.input.get("new", [])]
        return StoredTables([*self.output.get("tables", []), *generated])

    def read_all(self, name: str) -> list["pd.DataFrame"]:
        """Return every table that the rule's `input` lists under this `name`."""
        from lane_departure.core.storage import read_table

        return [read_table(path) for path in self.input[name]]

    def rows(self) -> "Rows":
        """Return the study's rows with their folds. The rule must have `ROWS` as an input."""
        from lane_departure.core.rows import Rows

        return Rows.from_tables(self.tables["rows"], self.tables["split"])

    def write_further(self, path: Path, content: bytes) -> None:
        """Write `content` to a `path` that the rule could not list, and count it as an output."""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        self.output.setdefault("further", []).append(path)

    def write(self, tables: Mapping[str, "pd.DataFrame"]) -> None:
        """Write each of the `tables` to the outputs that bear its name, and ignore the others."""
        from lane_departure.core.contracts import check_columns
        from lane_departure.core.storage import TABLE_SUFFIXES, write_table

        for path in self.outputs:
            if path.stem not in tables or path.suffix not in TABLE_SUFFIXES:
                continue
            table = tables[path.stem]
            is_for_users = path.parent.name == "tables"
            if is_for_users:
                by_paper = path.is_relative_to(self.build / "paper")
                check_columns(path.stem, table.columns, by_paper)
            write_table(table, path)
