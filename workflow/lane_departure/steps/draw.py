from lane_departure.core.arrays import Tables
from lane_departure.core.presentation import Presentation
from lane_departure.figures.render import draw_to_files
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    draw_to_files(job["module"], job["figure"], job.tables, job.settings(Presentation), job.outputs)
    return {}
