from lane_departure.core.arrays import Tables
from lane_departure.core.schema import TableSettings
from lane_departure.inputs.new_rows import read_features
from lane_departure.inputs.reader import read_sheet
from lane_departure.modelling.prediction import load_model, scored_sheet, what_was_scored
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    predictor, settings = load_model(job.results), job.settings(TableSettings)
    sheet = read_sheet(job.input("new"), settings.read)
    features = read_features(sheet, predictor.features, predictor.seen.categories, settings.missing)
    verdicts = predictor.verdicts(features, job["same_units"])
    job.notices += what_was_scored(sheet, verdicts, job.tables["dataset"], job.words)
    return {job.outputs[0].stem: scored_sheet(sheet, verdicts)}
