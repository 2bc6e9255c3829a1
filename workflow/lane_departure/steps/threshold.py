from lane_departure.analysis.thresholds import choose_thresholds
from lane_departure.core.arrays import Tables
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    ratio = job["costs"]["miss"] / job["costs"]["false_alarm"]
    return choose_thresholds(job.tables["predictions"], job["threshold"], ratio)
