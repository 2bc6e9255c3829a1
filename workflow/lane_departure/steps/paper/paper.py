"""The step that presents what the paper's method found."""

from lane_departure.steps import draw
from lane_departure.steps.job import Job
from lane_departure.steps.report import report


def run(job: Job) -> None:
    """Draw the paper's figures, and write the report on its claims."""
    draw.run(job)
    report.run(job)
