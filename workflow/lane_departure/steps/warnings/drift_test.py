"""The step that tries the systems on synthetic, steady drifts."""

from pathlib import Path

from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job
from lane_departure.warning.drift_test import drift_test
from lane_departure.warning.stored_systems import read_models, read_systems


def run(job: Job) -> None:
    """Write where each trained system, and each of the user's own, warns on each drift."""
    systems = read_systems(job.input["systems"][0], read_models(job.input["models"]))
    own_scripts = {name: Path(files[0]) for name, files in job["own"].items()}
    table = drift_test(systems, job.settings(DriveSettings), own_scripts, job.also_read)
    job.write({"drift_test": table})
