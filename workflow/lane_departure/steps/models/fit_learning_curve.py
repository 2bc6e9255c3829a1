"""The step that fits each model on more and more of the training rows."""

from lane_departure.analysis.learning import learning_curve
from lane_departure.modelling.stored_models import stored_recipes
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write each model's training and validation scores at each size."""
    recipes = list(stored_recipes(job.input["models"]).values())
    job.write({"learning_curve": learning_curve(recipes, job.rows().training, job["seed"])})
