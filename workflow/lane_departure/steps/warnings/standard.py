"""The step that judges each approach to a line by the regulation."""

from lane_departure.logs.settings import DriveSettings
from lane_departure.report.standard import standard_in_brief
from lane_departure.steps import draw
from lane_departure.steps.job import Job
from lane_departure.steps.warnings.job_inputs import read_driving, read_untrained_system_runs
from lane_departure.warning.standard import against_standard, coverage


def run(job: Job) -> None:
    """Write and draw the verdicts. In a run that trains, `judge_systems` has made them already."""
    settings = job.settings(DriveSettings)
    has_trained = "trained_standard" in job.tables
    if has_trained:
        approaches = job.tables["trained_standard"]
    else:
        driving = read_driving(job)
        system_runs = read_untrained_system_runs(job, driving)
        approaches = against_standard(system_runs, driving, settings.standard)
    tables = {"standard": approaches, "standard_coverage": coverage(approaches)}
    shown = tables | {"log_summary": job.tables["log_summary"]}
    job.notices += standard_in_brief(shown, has_trained, settings.standard, job.words)
    job.write(tables)
    draw.run(job)
