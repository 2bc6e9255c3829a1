from lane_departure.core.arrays import Tables
from lane_departure.modelling.training import train_and_score
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    fitted, tables = train_and_score(job["model"], job["grid"], job.rows(), job["seed"])
    fitted.save(job.outputs[0])
    return tables
