from lane_departure.core.arrays import Tables
from lane_departure.logs.frames import gather
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    return gather(
        {name: job.read_all(name) for name in job.named}, job.tables["log_drives"], job["split_by"]
    )
