from adapter import running
from lane_departure.analysis.tree import tree_tables
from lane_departure.modelling.pipelines import stored_recipes, tuned_or_plain

with running(globals()) as job:
    training = job.rows().training
    recipe = tuned_or_plain("tree", stored_recipes(job.inputs), training, job["seed"])
    job.write(tree_tables(recipe, training))
