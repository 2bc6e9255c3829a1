from lane_departure.analysis.information import information_table
from lane_departure.core.arrays import Tables
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    return {"mutual_information": information_table(job.rows().training, job["bins"])}
