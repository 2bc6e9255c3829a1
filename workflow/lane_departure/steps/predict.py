from lane_departure.core.arrays import Tables
from lane_departure.core.schema import TableSettings
from lane_departure.inputs.new_rows import read_features, require_measured
from lane_departure.logs.scoring import frames_to_score
from lane_departure.logs.settings import DriveSettings
from lane_departure.modelling.prediction import load_model, scored_sheet, what_was_scored
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    predictor, path = load_model(job.results), job.input("new")
    if job["from_logs"]:
        sheet, features = frames_to_score(path, job.settings(DriveSettings))
        require_measured(sheet, features[predictor.features])
    else:
        settings = job.settings(TableSettings)
        sheet, features = read_features(
            path, predictor.features, predictor.seen.categories, settings
        )
    verdicts = predictor.predict(features, job["same_units"] or job["from_logs"])
    job.notices += what_was_scored(sheet, verdicts, job.tables["dataset"], job.words)
    return {job.outputs[0].stem: scored_sheet(sheet, verdicts)}
