from lane_departure.core.arrays import Tables
from lane_departure.modelling.splits import split_table
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    rows = job.tables["rows"]
    return {"split": split_table(rows, job["folds"], job["seed"], job["test_share"])}
