"""The step that fits one learnt warning system."""

from lane_departure.modelling.splits import with_folds
from lane_departure.steps.job import Job
from lane_departure.stored.number_files import write_numbers
from lane_departure.warning.learners import fit_system


def run(job: Job) -> None:
    """Write the system's model, and for each fold one that has not seen its vehicles."""
    features = list(job.tables["columns"].query("role == 'feature'")["column"])
    frames = with_folds(job.tables["frames"], job.tables["vehicle_split"])
    frames = frames[frames["on_duty"]]
    model, by_fold = fit_system(job.wildcards["system"], frames, features, job["seed"])
    write_numbers(model, job.output["model"][0])
    write_numbers(by_fold, job.output["by_fold"][0])
