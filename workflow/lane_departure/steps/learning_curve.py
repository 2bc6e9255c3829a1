from lane_departure.analysis.learning import learning_curve
from lane_departure.core.arrays import Tables
from lane_departure.modelling.pipelines import stored_recipes
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    recipes = list(stored_recipes(job.inputs).values())
    return {"learning_curve": learning_curve(recipes, job.rows().training, job["seed"])}
