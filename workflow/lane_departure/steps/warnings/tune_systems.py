"""The step that tunes every trained warning system."""

from collections import defaultdict

import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.core.storage import read_table
from lane_departure.logs.fleet.learning_sample import within_stretches
from lane_departure.logs.settings import DriveSettings
from lane_departure.modelling.splits import with_folds
from lane_departure.steps.job import Job
from lane_departure.steps.logs.shard_inputs import read_events, read_facts
from lane_departure.warning.alarms import System
from lane_departure.warning.cross_fitting import tune_systems
from lane_departure.warning.driving import EVENT_TABLES, Driving
from lane_departure.warning.learners import LEARNERS
from lane_departure.warning.stored_systems import save_systems, save_tuning
from lane_departure.warning.system_runs import concat_non_empty

_OUTPUT = "output of "  # before a model's name, so that no feature has the same


def run(job: Job) -> None:
    """Write the systems as `predict` uses them, and as each fold's other vehicles tuned them."""
    tables = _sample_of_fleet(job)
    tables["tracks"] = with_folds(tables["tracks"], job.tables["vehicle_split"])
    driving = Driving(tables, job.settings(DriveSettings), job["seed"])
    names = job["model_names"]
    models = [System(name, LEARNERS[name].unit if name in LEARNERS else "") for name in names]
    frames = driving.timeline.active_frames
    predicted = {name: frames[_OUTPUT + name].to_numpy() for name in names}

    tuning = tune_systems(driving, models, predicted, job["timely_share"])
    save_systems(tuning, job.output["systems"][0])
    save_tuning(tuning, job.output["tuning"][0])


def _sample_of_fleet(job: Job) -> Tables:
    """Return the tables of a `Driving` for the sampled stretches, with the models' outputs."""
    files = [job.input[name] for name in ("tracks", "outputs", "surveys", "facts")]
    parts = defaultdict(list)
    for tracks_file, outputs_file, survey, facts_file in zip(*files, strict=True):
        tracks = read_table(tracks_file)
        if tracks.empty:
            continue
        tracks = pd.concat([tracks, read_table(outputs_file).add_prefix(_OUTPUT)], axis="columns")
        tables = read_events(survey, read_facts(facts_file), EVENT_TABLES) | {"tracks": tracks}
        for name, table in within_stretches(tables, job.tables["stretches"]).items():
            parts[name].append(table)
    return {
        name: concat_non_empty(tables).sort_values("drive", kind="stable", ignore_index=True)
        for name, tables in parts.items()
    }
