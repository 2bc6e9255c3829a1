from lane_departure.core.arrays import Tables
from lane_departure.modelling.splits import with_folds
from lane_departure.modelling.training import train_and_score
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    rows = job.rows()
    others = rows.others(with_folds(job.tables)) if "tracks" in job.tables else None
    fitted, tables = train_and_score(job["model"], job["grid"], rows, job["seed"], others)
    fitted.save(job.outputs[0])
    return tables
