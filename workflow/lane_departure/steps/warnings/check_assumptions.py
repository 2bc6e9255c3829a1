"""The step that stops the gate if its verdict would rest on a guess."""

from lane_departure.logs.fleet.assumptions import refuse_assumptions
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write an empty file, if the width and the speed's unit are known for every judged drive."""
    refuse_assumptions(job.tables["log_drives"], job.tables["log_columns"])
    job.output["checked"][0].write_bytes(b"")
