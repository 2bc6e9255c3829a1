from lane_departure.core.arrays import Tables
from lane_departure.core.schema import TableSettings
from lane_departure.inputs.new_rows import read_features
from lane_departure.inputs.reader import read_sheet
from lane_departure.modelling.seen import Seen
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    training = job.rows().training
    seen, settings = Seen.of(training), job.settings(TableSettings)
    sheet = read_sheet(job.input("new"), settings.read)
    features = read_features(sheet, training.names, seen.categories, settings.missing)
    seen.check(features, job["same_units"])
    return {"new_rows": features.head(0)}
