from adapter import running
from lane_departure.drives.fleet import account
from lane_departure.drives.settings import DriveSettings

with running(globals()) as job:
    parts = {name: job.read_all(name) for name in ("columns", "lines", "drives", "excursions")}
    job.write(account(parts, DriveSettings(**job["drives"])))
