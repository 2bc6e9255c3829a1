from lane_departure.core.arrays import Tables
from lane_departure.logs.fleet import read_batch, write_shards
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    settings = job.settings(DriveSettings)
    logs = dict(zip(job["labels"], job.inputs, strict=False))
    tables = read_batch(logs, job.inputs[-1] if settings.vehicle_table else None, settings)
    write_shards(tables.pop("samples"), job["shards"], job.outputs[0])
    return tables
