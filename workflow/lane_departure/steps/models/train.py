"""The step that gathers what the models' own jobs wrote."""

from lane_departure.modelling.selection import compare_and_choose
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write all predictions beside a baseline, and which model is chosen."""
    job.write(
        compare_and_choose(
            job.read_all("scores"), job.read_all("summaries"), job.read_all("tunings")
        )
    )
