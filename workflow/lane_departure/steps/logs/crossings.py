"""The step that checks the logs as a whole."""

import json

from lane_departure.core.wording.words import LANGUAGES, Words
from lane_departure.logs.fleet.survey import check_and_summarise_logs
from lane_departure.logs.recordings.side_tables import read_annotations
from lane_departure.logs.settings import DriveSettings
from lane_departure.report.logs_in_brief import assumptions_in_brief, what_the_logs_hold
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the excursions of all drives, and what became of every row, column and drive."""
    settings = job.settings(DriveSettings)
    annotations = read_annotations(settings, job["side_files"])
    parts = {name: job.read_all(name) for name in job.input}
    tables = check_and_summarise_logs(parts, settings, annotations)
    tables["log_summary"] = tables["log_summary"].assign(**job["summary"])
    # Later runs repeat these sentences without this job, and perhaps in another language.
    assumed = {language: assumptions_in_brief(tables, Words(language)) for language in LANGUAGES}
    job.output["assumed"][0].write_text(json.dumps(assumed))
    job.notices += assumed[job.language]
    job.notices += what_the_logs_hold(tables, job.words)
    job.write(tables)
