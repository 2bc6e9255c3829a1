from lane_departure.core.arrays import Tables
from lane_departure.logs.fleet import gather, require_departures
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    settings = job.settings(DriveSettings)
    tables = gather({name: job.read_all(name) for name in ("frames", "excursions")}, settings)
    require_departures(tables, job["folds"], settings)
    return tables
