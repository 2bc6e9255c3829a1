import joblib

from lane_departure.core.arrays import Tables
from lane_departure.modelling.splits import with_folds
from lane_departure.steps.job import Job
from lane_departure.warning.least_margin import fit_least_margin


def run(job: Job) -> Tables:
    features = list(job.tables["columns"].query("role == 'feature'")["column"])
    model, scores = fit_least_margin(with_folds(job.tables), features, job["seed"])
    joblib.dump(model, job.outputs[0])
    return {"live_scores": scores}
