from adapter import running
from lane_departure.drives.fleet import label_drives, read_shard
from lane_departure.drives.settings import DriveSettings

with running(globals()) as job:
    samples = read_shard(job.inputs, int(job.wildcards.shard))
    job.write(label_drives(samples, DriveSettings(**job["drives"])))
