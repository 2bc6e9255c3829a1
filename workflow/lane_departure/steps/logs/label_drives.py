"""The step that turns the drives of one shard into frames."""

from lane_departure.logs.fleet.frames import label_drives
from lane_departure.logs.recordings.reading import read_shard
from lane_departure.logs.recordings.side_tables import read_annotations
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the frames with their features and labels, and the events of those drives."""
    settings = job.settings(DriveSettings)
    drives = read_shard(job.input["samples"], job["shard"], settings, job["side_files"])
    annotations = read_annotations(settings, job["side_files"])
    job.write(label_drives(drives, settings, annotations))
