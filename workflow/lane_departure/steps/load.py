from lane_departure.core.arrays import Tables
from lane_departure.core.checksums import checksum
from lane_departure.core.schema import TableSettings
from lane_departure.inputs.account import load_frames
from lane_departure.inputs.table import load_table
from lane_departure.logs.features import FEATURES
from lane_departure.logs.frames import require_departures
from lane_departure.report.reading import what_was_read
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    settings, source = job.settings(TableSettings), job["source"]
    if source["from_logs"]:
        require_departures(job.tables, settings.folds, job["vehicle_width"])
        source = source | {"sha256": checksum(job.inputs[0])}  # A table's comes with the job.
        tables = load_frames(job.tables["frames"], FEATURES, settings)
    else:
        tables = load_table(job.inputs[0], settings)
    tables["dataset"] = tables["dataset"].assign(**source, method="sound")
    job.notices += what_was_read(tables, job.words)
    return tables
