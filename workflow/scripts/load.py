from adapter import running
from lane_departure.drives.features import FEATURES
from lane_departure.inputs.account import load_frames
from lane_departure.inputs.checksums import checksum
from lane_departure.inputs.table import load_table
from lane_departure.schema import TableSettings

with running(globals()) as job:
    settings, source = TableSettings(**job["table"]), job["source"]
    if source["from_logs"]:
        source["sha256"] = checksum(job.inputs[0])  # A table's comes with the job.
        tables = load_frames(
            job.tables["frames"],
            [name for name in settings.features or FEATURES if name not in settings.ignore],
            settings.folds,
        )
    else:
        tables = load_table(job.inputs[0], settings)
    job.write(tables | {"dataset": tables["dataset"].assign(**source, method="sound")})
