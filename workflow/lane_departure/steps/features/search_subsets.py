"""The step that looks for fewer features that do as well as all."""

from lane_departure.analysis.information import information_table
from lane_departure.analysis.subsets import subset_tables
from lane_departure.modelling.stored_models import stored_recipes
from lane_departure.steps.job import Job
from lane_departure.stored.choice import chosen_model


def run(job: Job) -> None:
    """Write how the chosen model does on subsets of the features, and which one to use."""
    recipes = stored_recipes(job.input["models"])
    chosen = recipes[chosen_model(job.tables["models"])]
    rows = job.rows()
    information = information_table(rows.training, job["bins"])
    job.write(subset_tables(chosen, rows, information))
