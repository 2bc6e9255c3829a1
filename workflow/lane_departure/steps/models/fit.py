"""The step that trains one model."""

from lane_departure.logs.fleet.further_rows import further_rows
from lane_departure.modelling.splits import with_folds
from lane_departure.modelling.stored_models import save_fold_models, save_model
from lane_departure.modelling.training import train_and_score
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the fitted model, and its score for every row."""
    rows = job.rows()
    further = None
    is_from_logs = "vehicle_split" in job.tables
    if is_from_logs:
        frames = with_folds(job.tables["further_frames"], job.tables["vehicle_split"])
        further = further_rows(frames, rows.names)
    trained, tables = train_and_score(job["model"], job["grid"], rows, job["seed"], further)
    save_model(trained.fitted, trained.learnt_from, job.output["model"][0])
    if is_from_logs:  # These score every frame, each for the vehicles that it has not seen.
        save_fold_models(trained, job.output["by_fold"][0])
    job.write(tables)
