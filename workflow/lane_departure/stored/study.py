"""Reads a results folder, and changes nothing in it.

A file is taken from wherever it has the checksum that the manifest gives. So a reader sees one
study whole, even while a run is moving the next into place, or after such a run was killed.
"""

import hashlib
import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError
from lane_departure.stored import older_formats
from lane_departure.stored.choice import choice_in
from lane_departure.stored.manifest import (
    BUILD,
    CHOICE,
    EARLIER_MANIFEST,
    FORMAT,
    MANIFEST,
    PENDING,
    ROWS,
    SYSTEMS,
    VERDICTS,
    Manifest,
)
from lane_departure.stored.targets import target_of

if TYPE_CHECKING:
    import pandas as pd

    from lane_departure.stored.number_files import Numbers


class NotMadeError(InputError, KeyError):
    """The study lacks a file. As a `KeyError`, it lets `tables.get` work."""


class Study:
    """The study that a folder held when this object was made."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        found = _read_manifest(folder)
        self.has_manifest = found is not None
        self.manifest = found or older_formats.manifest_of_bare_folder(folder)

    @cached_property
    def names(self) -> set[str]:
        """The files that belong to it."""
        if self.manifest.format < FORMAT or not self.has_manifest:
            return older_formats.names_in(self.folder)
        places = (self.folder, self.folder / PENDING / "new", self.folder)
        published = self.manifest.published
        return {name for name in published if any((place / name).is_file() for place in places)}

    def is_edited(self, name: str) -> bool:
        """Returns whether the file at the published place is other than the workflow left it."""
        path = self.folder / name
        if name not in self.manifest.published or path.is_symlink() or not path.is_file():
            return True
        return self.manifest.published[name] not in (None, checksum(path))

    def continues(self, earlier: "Study") -> bool:
        """Returns whether this is the same study as before, or that one with more made."""
        now = self.manifest.published
        for name, then in earlier.manifest.published.items():
            if holds_numbers(name) and now.get(name, "gone") != then:
                return False
        return True

    def read(self, name: str, unedited: bool = False) -> bytes:
        """Returns a file's bytes. An edited file serves if no true copy is left, or is refused."""
        path = self.folder / name
        expected = self.manifest.published.get(name)
        if name not in self.names:
            raise self.not_made(name)
        # The place itself is tried twice, since the file may be on its way there.
        copies = (path, self.folder / PENDING / "new" / name, path, self.folder / BUILD / name)
        for copy in copies if expected else ():
            with suppress(FileNotFoundError):
                content = copy.read_bytes()
                if _has_checksum(content, expected):
                    return content
                if _has_checksum(with_newlines := content.replace(b"\r\n", b"\n"), expected):
                    return with_newlines  # Git on Windows changes the ends of lines.
        as_it_is = path.read_bytes() if path.is_file() else None
        if Study(self.folder).manifest.published.get(name) != expected:
            raise InputError("error.study_replaced", path=str(self.folder))
        if as_it_is is None:
            raise self.not_made(name)
        if expected and unedited:
            raise InputError("error.stored_edited", path=str(path))
        return as_it_is

    def not_made(self, name: str) -> InputError:
        where = {"path": str(self.folder), "name": name}
        if target := target_of(name):
            return NotMadeError("error.not_made", target=target, **where)
        return NotMadeError("error.not_in_study", **where)

    @cached_property
    def tables(self) -> Mapping[str, "pd.DataFrame"]:
        return _Tables(self)

    def table(self, name: str, unedited: bool = False) -> "pd.DataFrame":
        """Returns a table, with today's columns as far as an older format's can supply them."""
        from lane_departure.core.storage import read_csv_table

        file = f"tables/{name}.csv"
        is_older = self.manifest.format < FORMAT
        if is_older and file not in self.names and name in self.tables:
            return older_formats.implied_table(name)
        with self.refusing_damage(file):
            table = read_csv_table(io.BytesIO(self.read(file, unedited)), name)
            return older_formats.migrated_table(name, table, self.tables) if is_older else table

    def rows(self) -> "pd.DataFrame | None":
        """Returns the checked rows that the models were given, if the study has kept them."""
        import pandas as pd

        if ROWS not in self.names:
            return None
        with self.refusing_damage(ROWS):
            return pd.read_parquet(io.BytesIO(self.read(ROWS, unedited=True)))

    def model_file(self, model: str) -> str:
        if self.manifest.format < FORMAT:
            return older_formats.model_file(model)
        return f"models/{model}.npz"

    def model_numbers(self, model: str) -> "Numbers":
        from lane_departure.stored.number_files import read_numbers

        with self.refusing_damage(file := self.model_file(model)):
            content = self.read(file, unedited=True)
            if self.manifest.format < FORMAT:
                return older_formats.model_numbers(model, content)
            return read_numbers(content)

    def choice(self) -> "Numbers":
        """Returns what it takes, beside a model's own numbers, to turn scores into verdicts."""
        with self.refusing_damage(self.choice_file):
            if self.manifest.format < FORMAT:
                names = ("thresholds", "models", "dataset")
                return choice_in({name: self.table(name, unedited=True) for name in names})
            return dict(json.loads(self.read(CHOICE, unedited=True)))

    @property
    def choice_file(self) -> str:
        return "tables/thresholds.csv" if self.manifest.format < FORMAT else CHOICE

    @property
    def systems_file(self) -> str:
        return older_formats.SYSTEMS if self.manifest.format < FORMAT else SYSTEMS

    def system_numbers(self) -> "Numbers":
        """Returns the warning `systems` by name, and the name of the `recommended` one."""
        with self.refusing_damage(self.systems_file):
            content = self.read(self.systems_file, unedited=True)
            if self.manifest.format < FORMAT:
                return older_formats.system_numbers(content, self.table("warnings", unedited=True))
            return dict(json.loads(content))

    @contextmanager
    def refusing_damage(self, name: str) -> Iterator[None]:
        """A file from elsewhere can be wrong in any way, so any fault in it gets one sentence."""
        try:
            yield
        except (InputError, OSError):
            raise
        except Exception as error:
            raise InputError("error.stored_damaged", path=str(self.folder / name)) from error


def _has_checksum(content: bytes, sha256: str | None) -> bool:
    return hashlib.sha256(content).hexdigest() == sha256


def holds_numbers(name: str) -> bool:
    """Returns whether the file is a table or a model of the study itself, and not of one gate."""
    return name.startswith(("tables/", "models/")) and name not in VERDICTS


class _Tables(Mapping[str, "pd.DataFrame"]):
    """Each is read when first asked for."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._read: dict[str, pd.DataFrame] = {}
        files = (name for name in study.names if name.startswith("tables/"))
        self._names = {Path(file).stem for file in files if file.endswith(".csv")}
        if study.manifest.format < FORMAT:
            self._names |= older_formats.implied_tables(self._names)

    def __getitem__(self, name: str) -> "pd.DataFrame":
        if name not in self._read:
            self._read[name] = self._study.table(name)
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._names))

    def __len__(self) -> int:
        return len(self._names)


def _read_manifest(folder: Path) -> Manifest | None:
    """Returns None if there is none, or if the file in its place is somebody else's."""
    for name in (f"{PENDING}/manifest.json", MANIFEST, EARLIER_MANIFEST):
        with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError):
            stored: Any = json.loads((folder / name).read_bytes())
            if not isinstance(stored, dict) or not isinstance(stored.get("settings"), dict):
                continue
            if "published" not in stored and stored.keys() & {"files", "data"}:
                stored = older_formats.migrated_manifest(stored, folder)
            if isinstance(stored.get("format"), int) and stored["format"] > FORMAT:
                raise InputError("error.newer_format", path=str(folder))
            if "published" in stored:
                return Manifest.model_validate(stored)
    return None
