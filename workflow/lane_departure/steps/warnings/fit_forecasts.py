"""The step that forecasts the lateral offset."""

from lane_departure.steps.job import Job
from lane_departure.warning.forecast import score_forecasts


def run(job: Job) -> None:
    """Write the error of each way to forecast the offset one horizon ahead."""
    tables = job.tables
    errors = score_forecasts(
        tables["sampled_frames"], tables["frames"], tables["split"], job["horizon"], job["seed"]
    )
    job.write({"forecast": errors})
