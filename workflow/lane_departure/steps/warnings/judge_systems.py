"""The step that judges all systems: the trained ones, the logged ones and the user's own."""

from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job
from lane_departure.steps.warnings.job_inputs import read_driving, read_own_system_runs
from lane_departure.warning.cross_fitting import all_system_runs
from lane_departure.warning.score_tables import warning_tables
from lane_departure.warning.standard import against_standard
from lane_departure.warning.stored_systems import read_models, read_tuning
from lane_departure.warning.system_names import SELECTED


def run(job: Job) -> None:
    """Write each system's events and figures, and its verdicts under the standard."""
    settings = job.settings(DriveSettings)
    driving = read_driving(job)
    tuning = read_tuning(job.input["tuning"][0], read_models(job.input["models"]))
    runs_by_part = all_system_runs(driving, tuning, read_own_system_runs(job, driving))
    # `SELECTED` stands for each fold's own choice, and is no system that could be approved.
    held_out = [system_run for system_run in runs_by_part["test"] if system_run.name != SELECTED]
    job.write({"trained_standard": against_standard(held_out, driving, settings.standard)})
    job.write(warning_tables(tuning, runs_by_part, settings))
