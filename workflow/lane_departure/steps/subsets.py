from lane_departure.analysis.subsets import subset_tables
from lane_departure.core.arrays import Tables
from lane_departure.modelling.pipelines import stored_recipes
from lane_departure.modelling.selection import chosen_model
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    chosen = stored_recipes(job.inputs)[chosen_model(job.tables["models"])]
    return subset_tables(chosen, job.rows(), job.tables["mutual_information"])
