from lane_departure.core.arrays import Tables
from lane_departure.modelling.splits import split_by_vehicle, split_table
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    choices = job["folds"], job["seed"], job["test_share"]
    if "vehicles" in job.tables:
        return split_by_vehicle(job.tables["frames"], job.tables["vehicles"], *choices)
    return {"split": split_table(job.tables["rows"], *choices)}
