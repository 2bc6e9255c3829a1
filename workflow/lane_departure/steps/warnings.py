from lane_departure.core.arrays import Tables
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job
from lane_departure.warning.scores import score_warnings


def run(job: Job) -> Tables:
    return score_warnings(job.tables, job.settings(DriveSettings), job["seed"])
