"""The step that takes a first look at the drives of one shard."""

from lane_departure.logs.fleet.survey import survey_drives
from lane_departure.logs.recordings.reading import read_shard
from lane_departure.logs.recordings.side_tables import read_annotations
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write each drive's statistics, excursions and fingerprints."""
    settings = job.settings(DriveSettings)
    drives = read_shard(job.input["samples"], job["shard"], settings, job["side_files"])
    annotations = read_annotations(settings, job["side_files"])
    tables = survey_drives(drives, settings, annotations)
    # `label_drives` writes a table `excursions` to the same folder.
    job.write(tables | {"surveyed_excursions": tables["excursions"]})
