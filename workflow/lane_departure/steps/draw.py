from lane_departure.core.arrays import Tables
from lane_departure.figures.render import draw_to_files
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    draw_to_files(job["module"], job["figure"], job.tables, job["language"], job.outputs)
    return {}
