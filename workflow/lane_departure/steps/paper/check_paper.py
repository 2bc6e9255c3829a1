"""The step that refuses, before any training, a table that the paper's method cannot take."""

from lane_departure.paper.settings import require_six_features
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the features, or raise `InputError` unless there are six."""
    features = job.tables["columns"].query("role == 'feature'")
    require_six_features(list(features["column"]))
    job.write({"paper_features": features})
