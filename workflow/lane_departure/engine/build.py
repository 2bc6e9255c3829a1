"""The folder in which jobs write. It is the workflow's alone.

A job that finishes leaves a record of what it was given and what it made. A record is current if
the job would be given just the same now. A run begins by deleting whatever no current record lists,
and ends by publishing whatever one does. So a stale file cannot be used or published, whatever the
dates of the files, the flags of the command, or Snakemake's own memory of them.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError
from lane_departure.steps.job import Job
from lane_departure.stored.manifest import ROWS, Name

RECORDS = "work/finished"
_UNRECORDED = ""
"""The checksum of an input that a rule of the user's has put into the folder."""


class Record(BaseModel):
    """Names are relative to the build folder, and each comes with its file's checksum."""

    step: str
    wildcards: dict[str, str]
    values: str
    """A hash of the job's settings, and of the checksums of the user's files."""
    code: str
    inputs: dict[Name, str]
    outputs: dict[Name, str]
    sizes: dict[Name, int]
    also_read: dict[str, str]
    """Files of the user's that the job came to read, such as modules imported by name."""


@dataclass(frozen=True)
class Step:
    """What a rule would give its jobs under the present settings."""

    name: str
    values: Callable[[Mapping[str, str]], dict[str, Any]]
    """From a job's wildcards to its params."""
    inputs: set[str]
    """The files of the build that the rule lists for every job."""


def is_for_users(name: str) -> bool:
    return name == ROWS or not name.startswith(("work/", "paper/work/"))


class Build:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def names_of(self, paths: Iterable[Path]) -> list[str]:
        """Returns the names of those paths that lie in the folder."""
        within = (path for path in paths if path.is_relative_to(self.folder))
        return [path.relative_to(self.folder).as_posix() for path in within]

    def records(self) -> dict[Path, Record]:
        found = {}
        for path in (self.folder / RECORDS).glob("*.json"):
            with suppress(OSError, ValueError):  # Its job then counts as not done.
                found[path] = Record.model_validate_json(path.read_bytes())
        return found

    def has_outputs(self, record: Record) -> bool:
        return all((self.folder / name).exists() for name in record.outputs)

    def forget(self, job: Job) -> None:
        self._record_path(job).unlink(missing_ok=True)

    def note_finished(self, job: Job) -> None:
        inputs = self.names_of(job.inputs)
        made = outputs_of(self.records().values()) if inputs else {}
        outputs = self.names_of([*job.outputs, job.log])
        record = Record(
            step=job["step"],
            wildcards=job.wildcards,
            values=_hash_of_values(job.values),
            code=job["code"],
            inputs={name: made.get(name, _UNRECORDED) for name in inputs},
            outputs={name: checksum(self.folder / name) for name in outputs},
            sizes={name: (self.folder / name).stat().st_size for name in outputs},
            also_read=job.also_read,
        )
        _write_record(record, self._record_path(job))

    def current(self, steps: list[Step], distrustful: bool) -> dict[Path, Record]:
        """Returns the records that hold under these steps, with all that they were made from.

        Before a run it is `distrustful`, since anything may have happened to the folder.
        """
        current = {
            path: record
            for path, record in self.records().items()
            if _code_now(record, steps) == record.code and self._is_intact(record, distrustful)
        }
        while True:
            made = outputs_of(current.values())
            absent = None if distrustful else _UNRECORDED
            orphans = [
                path
                for path, record in current.items()
                if any(made.get(name, absent) != used for name, used in record.inputs.items())
            ]
            if not orphans:
                return current
            for path in orphans:
                del current[path]

    def keep_only(self, records: Mapping[Path, Record]) -> None:
        """Deletes every file but these records and what they list."""
        if self.folder.is_symlink():  # What it points to is not ours to delete.
            self.folder.unlink()
        kept = {*records, *(self.folder / name for name in outputs_of(records.values()))}
        for folder, subfolders, files in os.walk(self.folder, topdown=False):
            for path in (Path(folder, name) for name in (*files, *subfolders)):
                if path.is_symlink() or (path.is_file() and path not in kept):
                    path.unlink()
            with suppress(OSError):  # Only what is empty goes.
                Path(folder).rmdir()

    def unrecorded(self) -> list[str]:
        """Returns the files that no record lists. Only a rule of the user's can have made them."""
        files = (path for path in self.folder.rglob("*") if path.is_file())
        return sorted(set(self.names_of(files)) - outputs_of(self.records().values()).keys())

    def vouch_for_code(self, steps: list[Step]) -> None:
        """Takes today's code for that of each job whose data and settings are the same."""
        for path, record in self.records().items():
            if code := _code_now(record, steps):
                _write_record(record.model_copy(update={"code": code}), path)

    def _is_intact(self, record: Record, distrustful: bool) -> bool:
        """The large scratch files, which nobody opens, are known by their size alone."""
        for name, expected in record.outputs.items():
            path = self.folder / name
            if not path.is_file() or path.stat().st_size != record.sizes.get(name):
                return False
            if distrustful and is_for_users(name) and checksum(path) != expected:
                return False
        read = {Path(path): expected for path, expected in record.also_read.items()}
        return all(path.is_file() and checksum(path) == read[path] for path in read)

    def _record_path(self, job: Job) -> Path:
        first_output = "".join(self.names_of(job.outputs)[:1]) or job["step"]
        digest = hashlib.sha256(first_output.encode()).hexdigest()
        return self.folder / RECORDS / f"{digest[:16]}.json"


def outputs_of(records: Iterable[Record]) -> dict[str, str]:
    return {name: sha256 for record in records for name, sha256 in record.outputs.items()}


def _code_now(record: Record, steps: list[Step]) -> str | None:
    """Returns the hash of the job's code, or None unless the rest of the job is as recorded."""
    for step in steps:
        if step.name == record.step and step.inputs <= record.inputs.keys():
            with suppress(LookupError, ValueError, InputError):  # This run has no such job.
                values = step.values(record.wildcards)
                if _hash_of_values(values) == record.values:
                    return str(values["code"])
    return None


def _hash_of_values(values: Mapping[str, Any]) -> str:
    # By way of JSON and back, which is how the job itself got them.
    plain = json.loads(json.dumps({**values, "code": None}, default=str))
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


def _write_record(record: Record, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(record.model_dump_json().encode())
