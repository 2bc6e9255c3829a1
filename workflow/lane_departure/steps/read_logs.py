from lane_departure.core.arrays import Tables
from lane_departure.logs.files import LogFile
from lane_departure.logs.reading import read_batch
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    logs, settings = [LogFile(**each) for each in job["files"]], job.settings(DriveSettings)
    return read_batch(logs, job["side_files"], settings, job["shards"], job.outputs[0])
