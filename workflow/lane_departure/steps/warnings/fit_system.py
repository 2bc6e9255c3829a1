"""The step that fits one learnt warning system."""

from lane_departure.modelling.splits import tracks_with_folds
from lane_departure.steps.job import Job
from lane_departure.stored.number_files import write_numbers
from lane_departure.warning.learners import fit_system


def run(job: Job) -> None:
    """Write the system's model, and its score for every frame at which it is active."""
    features = list(job.tables["columns"].query("role == 'feature'")["column"])
    model, scores = fit_system(
        job.wildcards["system"], tracks_with_folds(job.tables), features, job["seed"]
    )
    write_numbers(model, job.output["model"][0])
    job.write({"live_scores": scores})
