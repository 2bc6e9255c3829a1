from adapter import running
from lane_departure.analysis.learning import learning_curve
from lane_departure.modelling.pipelines import stored_recipes

with running(globals()) as job:
    recipes = list(stored_recipes(job.inputs).values())
    job.write({"learning_curve": learning_curve(recipes, job.rows().training, job["seed"])})
