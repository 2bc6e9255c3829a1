"""The step for mutual information."""

from lane_departure.analysis.information import information_table
from lane_departure.steps import draw
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write and draw how much each feature tells about the label."""
    job.write({"mutual_information": information_table(job.rows().training, job["bins"])})
    draw.run(job)
