"""The step that describes the training rows."""

from lane_departure.analysis.description import describe
from lane_departure.steps import draw
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write and draw the means, deviations, distributions and correlations of the features."""
    job.write(describe(job.rows()))
    draw.run(job)
