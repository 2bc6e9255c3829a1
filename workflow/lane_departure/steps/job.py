"""What a step is given."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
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
    """A rule's files, and as `job["seed"]` the settings and other values that it passes."""

    step: str
    """The function to call, such as `features.pca`."""
    input: dict[str, list[Path]]
    output: dict[str, list[Path]]
    log: Path
    build: Path
    """The folder in which all jobs write."""
    values: dict[str, Any]
    wildcards: dict[str, str] = field(default_factory=dict)
    language: str = "en"
    notices: list[str] = field(default_factory=list)
    """Sentences for the terminal."""
    also_read: dict[str, str] = field(default_factory=dict)
    """The checksums of files of the user's that the rule could not foresee, by their paths."""

    def as_json(self) -> str:
        return json.dumps({f.name: getattr(self, f.name) for f in fields(self)}, default=str)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        job = json.loads(text)
        for side in ("input", "output"):
            job[side] = {name: [*map(Path, files)] for name, files in job[side].items()}
        return cls(**job | {"log": Path(job["log"]), "build": Path(job["build"])})

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def settings(self, section: type[Section]) -> Section:
        """With the defaults for whatever the rule does not pass."""
        return section(**{k: v for k, v in self.values.items() if k in section.model_fields})

    @property
    def inputs(self) -> list[Path]:
        return [path for paths in self.input.values() for path in paths]

    @property
    def outputs(self) -> list[Path]:
        return [path for paths in self.output.values() for path in paths]

    @cached_property
    def words(self) -> Words:
        return Words(self.language)

    @cached_property
    def tables(self) -> Mapping[str, "pd.DataFrame"]:
        """The inputs, and the job's own tables, by name. Each is read when first asked for."""
        from lane_departure.core.storage import StoredTables

        generated = [path for path in self.inputs if path not in self.input.get("new", [])]
        return StoredTables([*self.output.get("tables", []), *generated])

    def read_all(self, name: str) -> list["pd.DataFrame"]:
        from lane_departure.core.storage import read_table

        return [read_table(path) for path in self.input[name]]

    def rows(self) -> "Rows":
        from lane_departure.core.rows import Rows

        return Rows.from_tables(self.tables["rows"], self.tables["split"])

    def write_further(self, path: Path, content: bytes) -> None:
        """For a file whose name the rule cannot know beforehand."""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        self.output.setdefault("further", []).append(path)

    def write(self, tables: Mapping[str, "pd.DataFrame"]) -> None:
        """Writes each table to the outputs that bear its name."""
        from lane_departure.core.contracts import check_columns
        from lane_departure.core.storage import TABLE_SUFFIXES, write_table

        for path in self.outputs:
            if path.stem in tables and path.suffix in TABLE_SUFFIXES:
                if path.parent.name == "tables":
                    by_paper = path.is_relative_to(self.build / "paper")
                    check_columns(path.stem, tables[path.stem].columns, by_paper)
                write_table(tables[path.stem], path)
