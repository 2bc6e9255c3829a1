"""The step that shows how the warning systems did."""

from lane_departure.logs.settings import DriveSettings
from lane_departure.report.events import events_page
from lane_departure.steps import draw
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Draw the figures, and write the page of events."""
    draw.run(job)
    page = events_page(job.tables, job.input["traces"], job.settings(DriveSettings), job.words)
    job.output["page"][0].write_bytes(page.encode())
