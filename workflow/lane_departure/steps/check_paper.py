from lane_departure.core.arrays import Tables
from lane_departure.paper.settings import require_six_features
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    features = job.tables["columns"].query("role == 'feature'")
    require_six_features(list(features["column"]))
    return {"paper_features": features}
