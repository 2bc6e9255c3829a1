"""The step that looks for faults that would make the scores misleading."""

from lane_departure.analysis.checks import run_checks
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the outcome of each check."""
    job.write({"checks": run_checks(job.rows(), job.tables)})
