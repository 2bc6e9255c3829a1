from adapter import running
from lane_departure.drives.fleet import gather, require_departures
from lane_departure.drives.settings import DriveSettings

with running(globals()) as job:
    settings = DriveSettings(**job["drives"])
    tables = gather({name: job.read_all(name) for name in ("frames", "excursions")}, settings)
    require_departures(tables, job["folds"], settings)
    job.write(tables)
