"""The step that trains one model."""

from lane_departure.modelling.splits import tracks_with_folds
from lane_departure.modelling.stored_models import save_model
from lane_departure.modelling.training import train_and_score
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the fitted model, and its score for every row."""
    rows = job.rows()
    # A warning system needs a score for every frame of a drive, even for those without a label.
    unlabelled_frames = (
        rows.unused_frames(tracks_with_folds(job.tables)) if "tracks" in job.tables else None
    )
    model, tables = train_and_score(job["model"], job["grid"], rows, job["seed"], unlabelled_frames)
    save_model(model, rows.training, job.output["model"][0])
    job.write(tables)
