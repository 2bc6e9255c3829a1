"""The step that tunes every trained warning system."""

import pandas as pd

from lane_departure.steps.job import Job
from lane_departure.steps.warnings.job_inputs import read_driving
from lane_departure.warning.alarms import System
from lane_departure.warning.cross_fitting import tune_systems
from lane_departure.warning.learners import LEARNERS
from lane_departure.warning.stored_systems import read_models, save_systems, save_tuning


def run(job: Job) -> None:
    """Write the systems as `predict` uses them, and as each fold's other vehicles tuned them."""
    models = read_models([*job.input["models"], *job.input["learnt"]])
    systems_with_scores = []

    # A classifier has scored the labelled rows, and apart from them all other frames.
    frame_of_row = job.tables["frames"][["row", "frame"]]
    classifiers = zip(
        job.input["models"], job.read_all("scores"), job.read_all("others"), strict=True
    )
    for path, row_scores, other_scores in classifiers:
        system = System(path.stem, "", models[path.stem])
        scores = pd.concat([row_scores.merge(frame_of_row, on="row"), other_scores])
        systems_with_scores.append((system, scores))

    for path, scores in zip(job.input["learnt"], job.read_all("live_scores"), strict=True):
        system = System(path.stem, LEARNERS[path.stem].unit, models[path.stem])
        systems_with_scores.append((system, scores))

    tuning = tune_systems(read_driving(job), systems_with_scores, job["timely_share"])
    save_systems(tuning, job.output["systems"][0])
    save_tuning(tuning, job.output["tuning"][0])
