"""The step `load`, for a table."""

from lane_departure.core.schema import TableSettings
from lane_departure.inputs.table import load_table
from lane_departure.report.table_in_brief import what_was_read
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the rows of the user's table, and what became of each of its rows and columns."""
    tables = load_table(job.input["table"][0], job.settings(TableSettings))
    tables["dataset"] = tables["dataset"].assign(**job["source"], method="sound")
    job.notices += what_was_read(tables, job.words)
    job.write(tables)
