"""The step that runs one of the user's own algorithms."""

import hashlib
import json

import pandas as pd

from lane_departure.core.errors import InputError
from lane_departure.logs.recordings.reading import read_shard
from lane_departure.logs.settings import DriveSettings, OwnSystem
from lane_departure.steps.job import Job
from lane_departure.steps.warnings.job_inputs import read_own_systems
from lane_departure.warning.drift_test import alarms_on_drifts
from lane_departure.warning.own import own_alarms


def run(job: Job) -> None:
    """Write the algorithm's alarms, the checksums of its answers, and a copy of its code."""
    [system] = read_own_systems(job).values()
    settings = job.settings(DriveSettings)
    _, shard_count = job["shard"]
    shards = (
        read_shard(job.input["samples"], (number, shard_count), settings, job["side_files"])
        for number in range(shard_count)
    )
    script = job.input["code"][0]  # The other files are modules that it imports.
    code = set(job.input["code"])
    alarms = own_alarms(system, shards, settings, job.tables["log_drives"], imported=code)
    job.write({"alarms": alarms})

    # This file is published. So a run can tell whether the published results rest on other answers,
    # even if the build has lost them.
    answers = {"logs": _checksum(alarms), "drift_test": _checksum_on_drifts(system, settings)}
    answers_file = job.output["answers"][0]
    answers_file.write_bytes(json.dumps(answers).encode())

    # With the copy, the study can replay new logs wherever it is taken.
    copies = answers_file.parent
    for old_copy in list(copies.rglob("*.py")):  # The algorithm may no longer import it.
        old_copy.unlink()
    for path in code:
        copy = copies / path.relative_to(script.parent)
        job.write_further(copy, path.read_bytes())


def _checksum_on_drifts(system: OwnSystem, settings: DriveSettings) -> str | None:
    """Return a checksum of the algorithm's alarms in the drift test, or None if it fails there.

    An edit may change what it does only at a speed that the logs lack. The old drift test must then
    go too. A failure is left for that test to report, since the gate does not need it.
    """
    try:
        return _checksum(alarms_on_drifts(system, settings))
    except InputError:
        return None


def _checksum(alarms: pd.DataFrame) -> str:
    text = alarms.to_csv(index=False, lineterminator="\n")
    return hashlib.sha256(text.encode()).hexdigest()
