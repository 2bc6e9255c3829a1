"""The step that judges one system against `require`."""

import json

from lane_departure.core.contracts import CONTRACTS
from lane_departure.core.errors import InputError
from lane_departure.logs.settings import DriveSettings
from lane_departure.report.acceptance import acceptance_in_brief
from lane_departure.report.events import events_page
from lane_departure.steps.job import Job
from lane_departure.steps.warnings.job_inputs import page_tables, read_judged_systems, read_sheets
from lane_departure.warning.acceptance import acceptance
from lane_departure.warning.judged_systems import JudgedSystem


def run(job: Job) -> None:
    """Write which requirements are met: as a table, as a page, and as a verdict for `accept`."""
    settings = job.settings(DriveSettings)
    assert settings.require
    system = _system_named(settings.require.system, job)
    requirements = acceptance(system, settings.require)
    events = system.table("events").assign(model=system.name, part="test")
    events = events[CONTRACTS["acceptance_events"].names()]
    job.write({"acceptance": requirements, "acceptance_events": events})

    coverage = read_sheets(job)[0]["coverage"]
    coverage = coverage[coverage["source"] == system.source].sort_values("drive", kind="stable")
    sentences = acceptance_in_brief(requirements, coverage, job.words)
    shown = {key: job.tables[key] for key in ("log_summary", "log_drives", "reviewed")}
    shown |= page_tables(job, [system], parts=["test"]) | {"events": events}
    page = events_page(shown, job.input["frames"], settings, job.words, system.name, sentences)
    job.output["page"][0].write_bytes(page.encode())

    if job.tables["log_summary"]["synthetic"].iloc[0]:
        sentences.append(job.words("run.synthetic"))
    verdict = {"met": bool(requirements["met"].all()), "sentences": sentences}
    job.output["verdict"][0].write_text(json.dumps(verdict))


def _system_named(name: str, job: Job) -> JudgedSystem:
    """Return the system of that name, as it was held out if it is a trained one."""
    for system in read_judged_systems(job):
        if system.name == name and system.is_in("test"):
            return system
    raise InputError("drives.error.never_logged", name=name)
