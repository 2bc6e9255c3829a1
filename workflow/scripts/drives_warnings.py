from adapter import running
from lane_departure.drives.settings import DriveSettings
from lane_departure.drives.warning_scores import score_warnings

with running(globals()) as job:
    job.write(score_warnings(job.tables, DriveSettings(**job["drives"]), job["seed"]))
