from lane_departure.core.arrays import Tables
from lane_departure.steps.job import Job
from lane_departure.warning.forecast import score_forecasts


def run(job: Job) -> Tables:
    tracks, frames, split = (job.tables[name] for name in ("tracks", "frames", "split"))
    return {"forecast": score_forecasts(tracks, frames, split, job["horizon"], job["seed"])}
