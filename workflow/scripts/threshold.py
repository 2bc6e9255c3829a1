from adapter import running
from lane_departure.analysis.thresholds import choose_thresholds

with running(globals()) as job:
    ratio = job["costs"]["miss"] / job["costs"]["false_alarm"]
    job.write(choose_thresholds(job.tables["predictions"], job["threshold"], ratio))
