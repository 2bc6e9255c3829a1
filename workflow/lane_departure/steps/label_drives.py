from lane_departure.core.arrays import Tables
from lane_departure.logs.fleet import label_drives, read_shard
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    return label_drives(read_shard(job.inputs, job["shard"]), job.settings(DriveSettings))
