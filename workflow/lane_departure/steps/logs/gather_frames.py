"""The step that joins the frames of all shards."""

from lane_departure.logs.fleet.frames import gather_shards
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the frames and the events of the whole fleet, each as one table."""
    shards = {name: job.read_all(name) for name in job.input if name != "drives"}
    job.write(gather_shards(shards, job.tables["log_drives"], job["split_by"]))
