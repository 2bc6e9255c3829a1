"""The step that splits the rows."""

from lane_departure.modelling.splits import split_by_vehicle, split_table
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write which rows are for testing, and the fold of each other row."""
    tables = job.tables
    folds = job["folds"]
    seed = job["seed"]
    test_share = job["test_share"]
    is_from_logs = "vehicles" in tables
    if is_from_logs:
        job.write(split_by_vehicle(tables["frames"], tables["vehicles"], folds, seed, test_share))
    else:
        job.write({"split": split_table(tables["rows"], folds, seed, test_share)})
