"""The outputs of jobs that wait for another job to run again, and may then prove still right.

A new drive could be a copy of an old one, or its second half. So the jobs that look at the whole
fleet must run again, and Snakemake then plans every job that follows them. Most of those get just
the same inputs as before. Their outputs wait in a folder beside the build, and a job whose code,
settings and inputs are those of its record takes them back in place of running.
"""

from collections.abc import Mapping
from pathlib import Path

from lane_departure.engine.build import RECORDS, Build, Record, Step
from lane_departure.steps.job import Job


class SpareOutputs:
    """The outputs that are set aside from one `build`. Nothing is read or published from here."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._spare = Build(build.folder.with_name(f"{build.folder.name}-spare"))

    def delete_all(self) -> None:
        """Delete all that is set aside."""
        self._spare.keep_only({})

    def set_aside(self, waiting: Mapping[Path, Record], steps: list[Step]) -> None:
        """Move the `waiting` jobs out of the build, and delete earlier ones that are of no use.

        `steps` says what each rule would give its jobs now.
        """
        in_build = {path.name for path in self._build.records()}
        earlier = self._spare.sound_records(steps, strict=True)
        self._spare.keep_only(
            {path: earlier[path] for path in earlier if path.name not in in_build}
        )
        for path, record in waiting.items():
            if self._build.has_outputs(record):
                _move(record, path.name, self._build, self._spare)

    def take_back(self, job: Job) -> bool:
        """Return whether the job's outputs were set aside and are still right, and so are back."""
        path = self._spare.folder / RECORDS / self._build.record_path(job).name
        try:
            record = Record.model_validate_json(path.read_bytes())
        except (OSError, ValueError):
            return False
        if self._build.is_record_of(record, job) and self._spare.has_outputs(record):
            _move(record, path.name, self._spare, self._build)
            return True
        path.unlink()
        for name in record.outputs:
            (self._spare.folder / name).unlink(missing_ok=True)
        return False


def _move(record: Record, record_name: str, source: Build, target: Build) -> None:
    """Move a job's outputs. Its record goes last, so that a kill leaves the job as not done."""
    for name in (*record.outputs, f"{RECORDS}/{record_name}"):
        (target.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (source.folder / name).replace(target.folder / name)
        (target.folder / name).touch()  # Snakemake wants an output to be newer than its inputs.
