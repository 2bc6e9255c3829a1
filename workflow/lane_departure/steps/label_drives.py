from lane_departure.core.arrays import Tables
from lane_departure.logs.frames import label_drives
from lane_departure.logs.reading import read_shard
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.side_tables import listed_changes
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    settings = job.settings(DriveSettings)
    intended = listed_changes(settings, job["side_files"])
    return label_drives(read_shard(job.named["samples"], job["shard"]), settings, intended)
