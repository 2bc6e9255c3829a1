"""The step that judges one system against `require`."""

import json

from lane_departure.core.errors import InputError
from lane_departure.logs.settings import DriveSettings
from lane_departure.report.acceptance import acceptance_in_brief
from lane_departure.report.events import events_page
from lane_departure.steps.job import Job
from lane_departure.steps.warnings.job_inputs import read_driving, read_untrained_system_runs
from lane_departure.warning.acceptance import acceptance
from lane_departure.warning.cross_fitting import held_out_system_run
from lane_departure.warning.driving import Driving
from lane_departure.warning.events import event_tables
from lane_departure.warning.stored_systems import read_models, read_tuning
from lane_departure.warning.system_runs import SystemRun


def run(job: Job) -> None:
    """Write which requirements are met: as a table, as a page, and as a verdict for `accept`."""
    settings = job.settings(DriveSettings)
    driving = read_driving(job)
    name = job["require"]["system"]
    system_run = _system_run_named(name, job, driving)
    requirements = acceptance(system_run, settings)
    job.write({"acceptance": requirements})

    sentences = acceptance_in_brief(requirements, system_run.coverage.table(), job.words)
    shown = {key: job.tables[key] for key in ("tracks", "excursions", "log_summary", "reviewed")}
    shown |= event_tables({"test": [system_run]})
    page = events_page(shown, settings, job.words, name, sentences)
    job.output["page"][0].write_bytes(page.encode())

    if job.tables["log_summary"]["synthetic"].iloc[0]:
        sentences.append(job.words("run.synthetic"))
    verdict = {"met": bool(requirements["met"].all()), "sentences": sentences}
    job.output["verdict"][0].write_text(json.dumps(verdict))


def _system_run_named(name: str, job: Job, driving: Driving) -> SystemRun:
    """Return the run of that system. The rule passes a `tuning` only if it is a trained one."""
    if "tuning" in job.input:
        tuning = read_tuning(job.input["tuning"][0], read_models(job.input["models"]))
        return held_out_system_run(name, driving, tuning)
    untrained = {each.name: each for each in read_untrained_system_runs(job, driving)}
    if name not in untrained:
        raise InputError("drives.error.never_logged", name=name)
    return untrained[name]
