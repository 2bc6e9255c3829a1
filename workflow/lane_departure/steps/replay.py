import joblib

from lane_departure.core.arrays import Tables
from lane_departure.logs.files import LogFile
from lane_departure.logs.reading import Reader
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.survey import doubts, set_aside
from lane_departure.modelling.prediction import scored_sheet
from lane_departure.report.warnings import replay_in_brief
from lane_departure.steps.job import Job
from lane_departure.warning.replay import replay


def run(job: Job) -> Tables:
    settings, logs = DriveSettings(**job["drives"]), [LogFile(**each) for each in job["files"]]
    chosen = job.tables["warnings"].query("chosen == 1")["model"].iloc[0]
    system = joblib.load(job.input("systems"))[chosen]
    found = replay(system, logs, job["side_files"], settings, job["lane_changes"])
    scores = found.scores
    if len(logs) == 1:  # A single table gets its scores beside its own cells.
        recording, _ = Reader(settings, job["side_files"], streamed=False).open(logs[0])
        if recording.is_whole:
            scores = scored_sheet(
                recording.head, scores[["score", "departure"]].astype({"departure": "Int64"})
            )
    job.notices += filter(None, [doubts(found.survey, job.words)])
    job.notices += set_aside(found.survey, job.words) + replay_in_brief(found.warnings, job.words)
    tables = scores, found.events, found.warnings, found.survey["excursions"]
    return dict(zip((path.stem for path in job.outputs), tables, strict=True))
