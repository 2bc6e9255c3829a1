from adapter import running
from lane_departure.analysis.description import describe

with running(globals()) as job:
    job.write(describe(job.rows()))
