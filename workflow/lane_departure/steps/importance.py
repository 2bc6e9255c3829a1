from lane_departure.analysis.importance import importance_tables
from lane_departure.core.arrays import Tables
from lane_departure.modelling.pipelines import stored_recipes
from lane_departure.modelling.selection import chosen_model
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    recipes, tables = stored_recipes(job.inputs), job.tables
    chosen = recipes[chosen_model(tables["models"])]
    others = tables["mutual_information"], tables["tree_importance"]
    return importance_tables(chosen, recipes, job.rows().training, *others)
