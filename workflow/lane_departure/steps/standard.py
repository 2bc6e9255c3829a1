from lane_departure.core.arrays import Tables
from lane_departure.logs.settings import DriveSettings
from lane_departure.report.standard import standard_in_brief
from lane_departure.steps.job import Job
from lane_departure.warning.driving import Driving
from lane_departure.warning.standard import against_standard, coverage
from lane_departure.warning.trials import logged_trials


def run(job: Job) -> Tables:
    settings, tables = job.settings(DriveSettings), job.tables
    if trained := "trained_standard" in tables:
        table = tables["trained_standard"]
    else:
        driving = Driving(tables, settings)
        trials = logged_trials(driving)
        table = against_standard(trials, driving, settings.standard)
    found = {"standard": table, "standard_coverage": coverage(table)}
    job.notices += standard_in_brief(found, trained, settings.standard, job.words)
    return found
