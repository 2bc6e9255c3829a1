from lane_departure.analysis.description import describe
from lane_departure.core.arrays import Tables
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    return describe(job.rows())
