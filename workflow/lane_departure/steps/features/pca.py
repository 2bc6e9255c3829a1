"""The step for principal components."""

from lane_departure.analysis.description import standardised
from lane_departure.analysis.pca import pca_tables
from lane_departure.steps import draw
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write and draw the principal components of the z-scored training rows."""
    training = job.rows().training.numeric
    zscores = standardised(training, job.tables["zscore"])
    job.write(pca_tables(training, zscores, job["seed"]))
    draw.run(job)
