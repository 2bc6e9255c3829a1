from adapter import running
from lane_departure.analysis.checks import run_checks

with running(globals()) as job:
    job.write({"checks": run_checks(job.rows(), job.tables)})
