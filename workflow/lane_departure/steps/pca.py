from lane_departure.analysis.description import standardised
from lane_departure.analysis.pca import pca_tables
from lane_departure.core.arrays import Tables
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    training = job.rows().training.numeric
    return pca_tables(training, standardised(training, job.tables["zscore"]), job["seed"])
