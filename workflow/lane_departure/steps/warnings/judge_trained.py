"""The step that judges the trained systems on one shard."""

from lane_departure.core.bundles import write_bundle
from lane_departure.logs.fleet.drive_tables import DriveTableWriter
from lane_departure.logs.settings import DriveSettings
from lane_departure.modelling.splits import with_folds
from lane_departure.steps.job import Job
from lane_departure.steps.logs.shard_inputs import read_facts
from lane_departure.steps.warnings.job_inputs import has_driving, read_driving
from lane_departure.warning.cross_fitting import trained_system_runs
from lane_departure.warning.rules import RULES
from lane_departure.warning.score_sheets import score_sheet
from lane_departure.warning.stored_systems import read_tuning
from lane_departure.warning.traces import Traces


def run(job: Job) -> None:
    """Write their score sheet, and what each of them watched at every frame."""
    sheet = {}
    with DriveTableWriter(job.output["traces"][0]) as writer:
        if has_driving(job):
            tracks = with_folds(job.tables["tracks"], job.tables["vehicle_split"])
            driving = read_driving(job, read_facts(job.input["facts"][0]), tracks)
            tuning = read_tuning(job.input["tuning"][0])
            outputs = job.tables["outputs"].reindex(
                columns=list(tuning.systems.keys() - RULES.keys())
            )
            active = outputs[tracks["on_duty"].to_numpy()]
            predicted = {name: active[name].to_numpy(float) for name in active.columns}

            traces = Traces(driving, tuning.headline)
            runs = traces.noting(trained_system_runs(driving, tuning, predicted))
            sheet = score_sheet(driving, runs, job.settings(DriveSettings).standard)
            traces.write(writer)
    write_bundle(sheet, job.output["sheet"][0])
