"""The step that reads one batch of log files."""

from lane_departure.core.bundles import write_bundle
from lane_departure.core.checksums import checksum
from lane_departure.logs.recordings.files import LogFile
from lane_departure.logs.recordings.reading import read_batch
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the batch's samples in SI units, their index, and what became of lines and columns."""
    logs = [LogFile(**log) for log in job["files"]]
    [samples] = job.output["samples"]
    tables = read_batch(logs, job["side_files"], job.settings(DriveSettings), samples)
    tables["index"] = tables["index"].assign(
        batch=job.wildcards["batch"],
        file=samples.relative_to(job.build).as_posix(),
        checksum=checksum(samples),
    )
    write_bundle(tables, job.output["account"][0])
