"""The step that splits the rows."""

from lane_departure.modelling.splits import split_frames, split_table
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write which rows are for testing, and the fold of each other row."""
    tables = job.tables
    is_from_logs = "vehicle_split" in tables
    if is_from_logs:
        split = split_frames(tables["frames"], tables["vehicle_split"])
    else:
        split = split_table(tables["rows"], job["folds"], job["seed"], job["test_share"])
    job.write({"split": split})
