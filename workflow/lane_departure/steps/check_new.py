from lane_departure.core.arrays import Tables
from lane_departure.core.schema import TableSettings
from lane_departure.inputs.new_rows import read_features
from lane_departure.modelling.seen import Seen
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    training = job.rows().training
    seen, settings = Seen.of(training), job.settings(TableSettings)
    _, features = read_features(job.input("new"), training.names, seen.categories, settings)
    if not job["same_units"]:
        seen.require_same_units(features)
    return {"new_rows": features.head(0)}
