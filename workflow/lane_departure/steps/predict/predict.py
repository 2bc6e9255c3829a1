"""The step that scores a new table."""

from pathlib import Path

from lane_departure.core.schema import TableSettings
from lane_departure.inputs.reader import read_sheet
from lane_departure.modelling.new_rows import read_features
from lane_departure.modelling.prediction import predictor_of, scored_sheet
from lane_departure.report.scores_in_brief import what_was_scored
from lane_departure.steps.job import Job
from lane_departure.stored.study import Study


def run(job: Job) -> None:
    """Write the new table again, with the chosen model's score and verdict for each row."""
    study = Study(Path(job["study"]))
    predictor = predictor_of(study)
    settings = job.settings(TableSettings)
    sheet = read_sheet(job.input["new"][0], settings.read)
    features = read_features(
        sheet, predictor.features, predictor.training_range.categories, settings.missing
    )
    verdicts = predictor.verdicts(features, job["same_units"])
    job.notices += what_was_scored(sheet, verdicts, study.choice(), job.words)
    job.write({job.output["scores"][0].stem: scored_sheet(sheet, verdicts)})
