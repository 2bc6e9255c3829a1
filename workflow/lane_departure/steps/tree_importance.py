from lane_departure.analysis.tree import tree_tables
from lane_departure.core.arrays import Tables
from lane_departure.modelling.pipelines import stored_recipes, tuned_or_plain
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    training = job.rows().training
    recipe = tuned_or_plain("tree", stored_recipes(job.inputs), training, job["seed"])
    return tree_tables(recipe, training)
