"""The step that refuses, before any training, new rows that could not be scored."""

from lane_departure.core.schema import TableSettings
from lane_departure.inputs.reader import read_sheet
from lane_departure.modelling.new_rows import read_features
from lane_departure.modelling.training_range import TrainingRange
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write an empty table as a sign that the new rows are fit to score, or raise `InputError`."""
    training = job.rows().training
    training_range = TrainingRange.of(training)
    settings = job.settings(TableSettings)
    sheet = read_sheet(job.input["new"][0], settings.read)
    features = read_features(sheet, training.names, training_range.categories, settings.missing)
    training_range.check(features, job["same_units"])
    job.write({"new_rows": features.head(0)})
