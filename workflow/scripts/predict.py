from adapter import running
from lane_departure.drives.scoring import frames_to_score
from lane_departure.drives.settings import DriveSettings
from lane_departure.inputs.new_rows import read_features, require_measured
from lane_departure.modelling.prediction import load_model, scored_sheet
from lane_departure.schema import TableSettings

with running(globals()) as job:
    predictor = load_model(job.outputs[0].parents[1])
    if job["drives"]:
        sheet, features = frames_to_score(job.input("new"), DriveSettings(**job["drives"]))
        require_measured(sheet, features[predictor.features])
    else:
        options = TableSettings(read=job["read"], missing=job["missing"])
        sheet, features = read_features(
            job.input("new"), predictor.features, predictor.seen.categories, options
        )
    verdicts = predictor.predict(features, job["same_units"])
    job.write({job.outputs[0].stem: scored_sheet(sheet, verdicts)})
