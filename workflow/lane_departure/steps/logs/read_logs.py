"""The step that reads one batch of log files."""

from lane_departure.logs.recordings.files import LogFile
from lane_departure.logs.recordings.reading import read_batch
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the batch's samples in SI units, and what became of its lines and columns."""
    logs = [LogFile(**log) for log in job["files"]]
    settings = job.settings(DriveSettings)
    job.write(read_batch(logs, job["side_files"], settings, job.output["samples"][0]))
