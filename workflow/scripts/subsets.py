from adapter import running
from lane_departure.analysis.subsets import subset_tables
from lane_departure.modelling.pipelines import stored_recipes
from lane_departure.modelling.selection import chosen_model

with running(globals()) as job:
    chosen = stored_recipes(job.inputs)[chosen_model(job.tables["models"])]
    job.write(subset_tables(chosen, job.rows(), job.tables["mutual_information"]))
