from adapter import running
from lane_departure.modelling.selection import collect

with running(globals()) as job:
    job.write(collect(*map(job.read_all, ("scores", "summaries", "tunings"))))
