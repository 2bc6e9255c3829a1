"""The step that deals the drives out to shards."""

from lane_departure.core.bundles import Bundles
from lane_departure.logs.recordings.shards import plan_shards
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the plan of each shard."""
    index = Bundles(job.input["batches"])["index"]
    plans = plan_shards(index, job["shards"], job.settings(DriveSettings), job["side_files"])
    for path in job.output["plans"]:
        path.write_bytes(plans[path.parent.name].model_dump_json().encode())
