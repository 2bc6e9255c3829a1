"""The step that gathers each system's verdicts on the approaches to a line."""

from lane_departure.logs.settings import DriveSettings
from lane_departure.report.standard import standard_in_brief
from lane_departure.steps import draw
from lane_departure.steps.job import Job
from lane_departure.steps.warnings.job_inputs import read_judged_systems
from lane_departure.warning.standard import coverage, standard_table
from lane_departure.warning.system_names import SELECTED


def run(job: Job) -> None:
    """Write and draw the verdicts."""
    standard = job.settings(DriveSettings).standard
    # `SELECTED` stands for each fold's own choice, and is no system that could be approved.
    systems = [each for each in read_judged_systems(job) if each.is_in("test")]
    verdicts = {each.name: each.table("standard") for each in systems if each.name != SELECTED}
    approaches = standard_table(verdicts, standard)

    tables = {"standard": approaches, "standard_coverage": coverage(approaches)}
    shown = tables | {"log_summary": job.tables["log_summary"]}
    has_trained = any(system.is_trained for system in systems)
    job.notices += standard_in_brief(shown, has_trained, standard, job.words)
    job.write(tables)
    draw.run(job)
