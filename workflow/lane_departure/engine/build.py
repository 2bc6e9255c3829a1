"""The build: the folder in which jobs write, and which belongs to the workflow alone.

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
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError
from lane_departure.steps.job import Job
from lane_departure.stored.manifest import ROWS, Name

RECORDS = "work/finished"
"""The folder within the build that holds one record for each finished job."""
_UNRECORDED = ""
"""It stands in for the checksum of an input that a rule of the user's has put into the build."""
_RECORD_NAME_LENGTH = 16


class Record(BaseModel):
    """A note of what one finished job was given, and what it made.

    File names are relative to the build.
    """

    step: str
    wildcards: dict[str, str]
    values: str
    """A hash of the job's settings, and of the checksums of the user's files."""
    code: str
    """A hash of the library code that the job ran."""
    inputs: dict[Name, str]
    """The checksum of each input that lies in the build."""
    outputs: dict[Name, str]
    """The checksum of each output, and of the job's log."""
    sizes: dict[Name, int]
    """The size of each of `outputs`, in bytes."""


@dataclass(frozen=True)
class Step:
    """The params and inputs that a rule would give its jobs under the present settings."""

    name: str
    values: Callable[[Mapping[str, str]], dict[str, Any]]
    """A function that takes a job's wildcards, and returns its params."""
    inputs: set[str]
    """The files of the build that the rule lists for every job."""
    always: bool = False
    """Whether its jobs run even if nothing that they are given has changed."""


def is_for_users(name: str) -> bool:
    """Return whether the build's file `name` is one to publish, and not a scratch file."""
    return name == ROWS or not name.startswith(("work/", "paper/work/"))


class Build:
    """A build folder, with the records of the jobs that have finished in it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def names_of(self, paths: Iterable[Path]) -> list[str]:
        """Return the names, relative to the build, of those `paths` that lie in it."""
        within = (path for path in paths if path.is_relative_to(self.folder))
        return [path.relative_to(self.folder).as_posix() for path in within]

    def records(self) -> dict[Path, Record]:
        """Return every record that can be read, current or not, by the path of its file."""
        records = {}
        folder = self.folder / RECORDS
        if not folder.is_dir():
            return {}
        for entry in os.scandir(folder):
            with suppress(OSError, ValueError):  # Its job then counts as not done.
                status = entry.stat()
                path, record = _read_record(entry.path, status.st_mtime_ns, status.st_ctime_ns)
                records[path] = record
        return records

    def has_outputs(self, record: Record) -> bool:
        """Return whether every file that the record's job made is still there."""
        return all((self.folder / name).exists() for name in record.outputs)

    def delete_record(self, job: Job) -> None:
        """Delete the job's record, so that the job counts as not done."""
        self.record_path(job).unlink(missing_ok=True)

    def write_record(self, job: Job) -> None:
        """Write the record of a job that has just succeeded."""
        outputs = self.names_of([*job.outputs, job.log])
        record = Record(
            step=job["step"],
            wildcards=job.wildcards,
            values=_hash_of_values(job.values),
            code=job["code"],
            inputs=self._input_checksums(job),
            outputs={name: checksum(self.folder / name) for name in outputs},
            sizes={name: (self.folder / name).stat().st_size for name in outputs},
        )
        _write_record(record, self.record_path(job))

    def is_record_of(self, record: Record, job: Job) -> bool:
        """Return whether the `job` is given just the code, settings and inputs of the `record`."""
        given = (_hash_of_values(job.values), job["code"], self._input_checksums(job))
        is_known = _UNRECORDED not in record.inputs.values()
        return is_known and given == (record.values, record.code, record.inputs)

    def _input_checksums(self, job: Job) -> dict[str, str]:
        """Return the checksum of each input in the build, from the record of its job."""
        inputs = self.names_of(job.inputs)
        checksums = outputs_of(self.records().values()) if inputs else {}
        return {name: checksums.get(name, _UNRECORDED) for name in inputs}

    def sound_records(self, steps: list[Step], strict: bool) -> dict[Path, Record]:
        """Return the records that still hold, unless their inputs have changed.

        The arguments are those of `current_records`.
        """
        return {
            path: record
            for path, record in self.records().items()
            if _code_hash_now(record, steps) == record.code and self._is_intact(record, strict)
        }

    def current_records(self, steps: list[Step], strict: bool) -> dict[Path, Record]:
        """Return the records that still hold, and whose inputs come from records that hold too.

        Args:
            steps: What each rule would give its jobs now.
            strict: Whether to verify the outputs' checksums, and to reject a job with an input that
                no record lists. That is needed before a run, since anything may have happened to
                the folder.
        """
        return with_unchanged_inputs(self.sound_records(steps, strict), strict)

    def keep_only(self, records: Mapping[Path, Record]) -> None:
        """Delete every file in the build, except these `records` and the outputs that they list."""
        if self.folder.is_symlink():  # What it points to is not ours to delete.
            self.folder.unlink()
        kept = set(records)
        kept.update(self.folder / name for name in outputs_of(records.values()))
        for folder, subfolders, files in os.walk(self.folder, topdown=False):
            for name in (*files, *subfolders):  # A link to a folder counts as a subfolder.
                path = Path(folder, name)
                if path.is_symlink() or (path.is_file() and path not in kept):
                    path.unlink()
            with suppress(OSError):  # Only an empty folder is removed.
                Path(folder).rmdir()

    def unrecorded(self) -> list[str]:
        """Return the names of the files that no record lists, such as a user's rule makes."""
        files = (path for path in self.folder.rglob("*") if path.is_file())
        names = set(self.names_of(files))
        recorded = outputs_of(self.records().values())
        return sorted(names - recorded.keys())

    def vouch_for_code(self, steps: list[Step]) -> None:
        """Record today's code for each job whose data and settings are unchanged.

        So an edit to the code does not make those jobs run again, which is what `--touch` asks.
        """
        for path, record in self.records().items():
            code_hash = _code_hash_now(record, steps)
            if code_hash:
                _write_record(record.model_copy(update={"code": code_hash}), path)

    def _is_intact(self, record: Record, strict: bool) -> bool:
        """Return whether a job's outputs are as recorded.

        Scratch files are large and nobody opens them, so only their size is ever checked.
        """
        for name, expected in record.outputs.items():
            path = self.folder / name
            if not path.is_file() or path.stat().st_size != record.sizes.get(name):
                return False
            if strict and is_for_users(name) and checksum(path) != expected:
                return False
        return True

    def record_path(self, job: Job) -> Path:
        """Return the path of a job's record. It follows from the first output, or else the step."""
        outputs = self.names_of(job.outputs)
        identity = outputs[0] if outputs else job["step"]
        digest = hashlib.sha256(identity.encode()).hexdigest()
        return self.folder / RECORDS / f"{digest[:_RECORD_NAME_LENGTH]}.json"


def outputs_of(records: Iterable[Record]) -> dict[str, str]:
    """Return the checksum of every output that the records list, by the file's name."""
    checksums: dict[str, str] = {}
    for record in records:
        checksums.update(record.outputs)
    return checksums


def with_unchanged_inputs(records: Mapping[Path, Record], strict: bool) -> dict[Path, Record]:
    """Return those `records` whose inputs are outputs of the others, and have not changed.

    `strict` is as for `Build.current_records`.
    """
    current = dict(records)
    # Dropping a record outdates the jobs that read its outputs, so repeat until none drops.
    while True:
        checksums = outputs_of(current.values())
        outdated = [
            path
            for path, record in current.items()
            if _has_changed_input(record, checksums, strict)
        ]
        if not outdated:
            return current
        for path in outdated:
            del current[path]


def _has_changed_input(record: Record, checksums: dict[str, str], strict: bool) -> bool:
    """Return whether a job read anything other than the files that have these `checksums` now."""
    # None equals no checksum. So if `strict`, an input that no record lists counts as changed.
    if_unlisted = None if strict else _UNRECORDED
    return any(checksums.get(name, if_unlisted) != used for name, used in record.inputs.items())


def _code_hash_now(record: Record, steps: list[Step]) -> str | None:
    """Return the hash of the code that a job would run now, or None if more than that changed."""
    for step in steps:
        if step.name == record.step and step.inputs <= record.inputs.keys():
            with suppress(LookupError, ValueError, InputError):  # This run has no such job.
                values = step.values(record.wildcards)
                if _hash_of_values(values) == record.values:
                    return str(values["code"])
    return None


def _hash_of_values(values: Mapping[str, Any]) -> str:
    """Return a hash of a job's params, leaving out our code and the user's.

    Ours has a hash of its own in the record. The user's runs each time, and counts by its answers.
    """
    without_code = {**values, "code": None}
    without_code.pop("own_code", None)
    # They go to JSON and back, because that is how the job itself got them.
    plain = json.loads(json.dumps(without_code, default=str))
    text = json.dumps(plain, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def _read_record(path: str, *dates: int) -> tuple[Path, Record]:
    """Return the record at `path`. Every job needs all records, so each is parsed only once.

    The file's `dates` tell a record from the one that it has replaced.
    """
    return Path(path), Record.model_validate_json(Path(path).read_bytes())


def _write_record(record: Record, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(record.model_dump_json().encode())
