from lane_departure.core.arrays import Tables
from lane_departure.logs.fleet import account
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    return account({name: job.read_all(name) for name in job.named}, job.settings(DriveSettings))
