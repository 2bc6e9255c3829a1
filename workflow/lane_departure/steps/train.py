from lane_departure.core.arrays import Tables
from lane_departure.modelling.selection import collect
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    return collect(*map(job.read_all, ("scores", "summaries", "tunings")))
