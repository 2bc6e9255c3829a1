"""The step that fits the decision tree which the report shows."""

from lane_departure.analysis.tree import tree_tables
from lane_departure.modelling.pipelines import tuned_or_plain
from lane_departure.modelling.stored_models import stored_recipes
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the nodes and importances of the tuned tree, or of a plain one if none was trained."""
    training = job.rows().training
    recipes = stored_recipes(job.input["models"])
    recipe = tuned_or_plain("tree", recipes, training, job["seed"])
    job.write(tree_tables(recipe, training))
