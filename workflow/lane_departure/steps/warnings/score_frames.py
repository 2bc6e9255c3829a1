"""The step that gives every frame of one shard to every model."""

import pandas as pd

from lane_departure.modelling.splits import with_folds
from lane_departure.steps.job import Job
from lane_departure.warning.held_out_outputs import held_out_outputs


def run(job: Job) -> None:
    """Write a column for each model, with its output for each of the shard's frames."""
    tracks = job.tables["tracks"]
    outputs = pd.DataFrame()
    if len(tracks):
        tracks = with_folds(tracks, job.tables["vehicle_split"])
        paths = {path.parent.name: path for path in job.input["models"]}
        outputs = held_out_outputs(tracks, paths)
    job.write({"outputs": outputs})
