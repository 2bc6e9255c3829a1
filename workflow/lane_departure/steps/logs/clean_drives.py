"""The step that cleans the drives of one shard."""

from lane_departure.core.bundles import write_bundle
from lane_departure.logs.fleet.cleaning import clean_drives
from lane_departure.logs.fleet.drive_tables import DriveTableWriter
from lane_departure.logs.recordings.shards import ShardPlan, read_shard
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the drives' cleaned samples and frames, and their statistics and events."""
    plan = ShardPlan.model_validate_json(job.input["plan"][0].read_bytes())
    samples = read_shard(plan, job.build)
    with (
        DriveTableWriter(job.output["tracked"][0]) as tracked,
        DriveTableWriter(job.output["frames"][0]) as frames,
    ):
        writers = {"tracked": tracked, "frames": frames}
        tables = clean_drives(samples, job.settings(DriveSettings), plan.annotations, writers)
    write_bundle(tables, job.output["survey"][0])
