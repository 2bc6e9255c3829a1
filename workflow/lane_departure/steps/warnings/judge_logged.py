"""The step that judges the cars' own warnings on one shard."""

from lane_departure.core.bundles import write_bundle
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job
from lane_departure.steps.logs.shard_inputs import read_facts
from lane_departure.steps.warnings.job_inputs import has_driving, read_driving
from lane_departure.warning.score_sheets import score_sheet
from lane_departure.warning.system_runs import logged_system_runs


def run(job: Job) -> None:
    """Write their score sheet. Even without any such system, it accounts for the shard's time."""
    sheet = {}
    if has_driving(job):
        driving = read_driving(job, read_facts(job.input["facts"][0]))
        runs = [("", system_run) for system_run in logged_system_runs(driving)]
        sheet = score_sheet(driving, runs, job.settings(DriveSettings).standard)
    write_bundle(sheet, job.output["sheet"][0])
