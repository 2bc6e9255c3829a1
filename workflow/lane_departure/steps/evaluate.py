from lane_departure.analysis.evaluation import evaluate
from lane_departure.core.arrays import Tables
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    tables = job.tables
    return evaluate(tables["predictions"], tables["thresholds"], tables["rows"], job["seed"])
