from lane_departure.analysis.checks import run_checks
from lane_departure.core.arrays import Tables
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    return {"checks": run_checks(job.rows(), job.tables)}
