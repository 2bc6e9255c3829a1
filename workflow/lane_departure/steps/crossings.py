from lane_departure.core.arrays import Tables
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.side_tables import listed_changes
from lane_departure.logs.survey import account, what_the_logs_hold
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    settings = job.settings(DriveSettings)
    intended = set(listed_changes(settings, job["side_files"]))
    tables = account({name: job.read_all(name) for name in job.named}, settings, intended)
    tables["log_summary"] = tables["log_summary"].assign(**job["summary"])
    job.notices += what_the_logs_hold(tables, job.words)
    return tables
