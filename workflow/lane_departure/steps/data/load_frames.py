"""The step `load`, for drive logs."""

from lane_departure.core.checksums import checksum
from lane_departure.core.schema import TableSettings
from lane_departure.logs.fleet.frames_as_rows import frames_as_rows
from lane_departure.report.table_in_brief import what_was_read
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the labelled frames as rows, in the same form as those of a table."""
    tables = frames_as_rows(job.tables["frames"], job.settings(TableSettings))
    source = job["source"] | {"sha256": checksum(job.input["frames"][0])}
    tables["dataset"] = tables["dataset"].assign(**source, method="sound")
    job.notices += what_was_read(tables, job.words)
    job.write(tables)
