from adapter import running
from lane_departure.drives.fleet import read_batch, write_shards
from lane_departure.drives.settings import DriveSettings

with running(globals()) as job:
    settings = DriveSettings(**job["drives"])
    side_table = job.inputs.pop() if settings.vehicle_table else None
    tables = read_batch(dict(zip(job["labels"], job.inputs, strict=True)), side_table, settings)
    write_shards(tables.pop("samples"), job["shards"], job.output("samples"))
    job.write(tables)
