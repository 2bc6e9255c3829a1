"""The step that measures how much each feature matters to the chosen model."""

from lane_departure.analysis.equation import equation_table
from lane_departure.analysis.importance import importance_tables
from lane_departure.analysis.information import information_table
from lane_departure.modelling.stored_models import read_model, stored_recipes
from lane_departure.steps.job import Job
from lane_departure.stored.choice import chosen_model


def run(job: Job) -> None:
    """Write the importances by each measure, and the equation of logistic regression."""
    recipes = stored_recipes(job.input["models"])
    training = job.rows().training
    chosen = recipes[chosen_model(job.tables["models"])]
    information = information_table(training, job["bins"])
    gini_importance = job.tables["tree_importance"]
    job.write(importance_tables(chosen, recipes, training, information, gini_importance))

    model_files = {path.stem: path for path in job.input["models"]}
    logistic = read_model(model_files["logistic"]) if "logistic" in model_files else None
    job.write({"equation": equation_table(logistic, training)})
