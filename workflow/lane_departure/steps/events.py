from lane_departure.core.arrays import Tables
from lane_departure.report.events import events_page
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    job.outputs[0].write_bytes(events_page(job.tables, job.words).encode())
    return {}
