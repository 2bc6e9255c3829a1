"""Use what was trained on a new table, or on new logs."""

from lane_departure.steps.job import Job


def check_new(job: Job) -> None:
    from lane_departure.core.schema import TableSettings
    from lane_departure.inputs.reader import read_sheet
    from lane_departure.modelling.new_rows import read_features
    from lane_departure.modelling.training_range import TrainingRange

    training = job.rows().training
    seen = TrainingRange.of(training)
    settings = job.settings(TableSettings)
    sheet = read_sheet(job.input["new"][0], settings.read)
    features = read_features(sheet, training.names, seen.categories, settings.missing)
    seen.check(features, job["same_units"])
    job.write({"new_rows": features.head(0)})


def predict(job: Job) -> None:
    from pathlib import Path

    from lane_departure.core.schema import TableSettings
    from lane_departure.inputs.reader import read_sheet
    from lane_departure.modelling.new_rows import read_features
    from lane_departure.modelling.prediction import predictor_of, scored_sheet
    from lane_departure.report.scores_in_brief import what_was_scored
    from lane_departure.stored.study import Study

    study = Study(Path(job["study"]))
    predictor = predictor_of(study)
    settings = job.settings(TableSettings)
    sheet = read_sheet(job.input["new"][0], settings.read)
    features = read_features(sheet, predictor.features, predictor.seen.categories, settings.missing)
    verdicts = predictor.verdicts(features, job["same_units"])
    job.notices += what_was_scored(sheet, verdicts, study.choice(), job.words)
    job.write({job.output["scores"][0].stem: scored_sheet(sheet, verdicts)})


def replay_logs(job: Job) -> None:
    from pathlib import Path

    from lane_departure.logs.recordings.files import LogFile
    from lane_departure.logs.recordings.formats.table_logs import TableLog
    from lane_departure.logs.recordings.reading import Reader
    from lane_departure.logs.settings import DriveSettings
    from lane_departure.modelling.prediction import scored_sheet
    from lane_departure.report.logs_in_brief import camera_in_brief, doubts, set_aside
    from lane_departure.report.warnings import replay_in_brief
    from lane_departure.stored.study import Study
    from lane_departure.warning.replay import replay
    from lane_departure.warning.stored_systems import system_of_study

    settings = DriveSettings(**job["drives"])
    logs = [LogFile(**log) for log in job["files"]]
    system = system_of_study(Study(Path(job["study"])))
    own = {name: Path(files[0]) for name, files in job["own"].items()}
    found = replay(
        system, logs, job["side_files"], settings, job["lane_changes"], own, job.also_read
    )
    scores = found.scores
    if len(logs) == 1:  # A single table gets its scores beside its own cells.
        recording, _ = Reader(settings, job["side_files"], streamed=False).open(logs[0])
        if isinstance(recording, TableLog) and recording.is_whole:
            verdicts = scores[["score", "departure"]].astype({"departure": "Int64"})
            scores = scored_sheet(recording.head, verdicts)
    job.notices += filter(None, (say(found.survey, job.words) for say in (doubts, camera_in_brief)))
    job.notices += set_aside(found.survey, job.words) + replay_in_brief(found.warnings, job.words)
    tables = scores, found.events, found.warnings, found.survey["excursions"]
    job.write(dict(zip((path.stem for path in job.outputs), tables, strict=True)))
