from lane_departure.core.arrays import Tables
from lane_departure.modelling.pipelines import stored_recipes
from lane_departure.paper.claims import read_claims
from lane_departure.paper.settings import PaperSettings
from lane_departure.paper.study import study
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    settings = PaperSettings(**job["paper"])
    recipes, claims = stored_recipes(job.inputs), read_claims(job.input("claims"))
    return study(job.rows(), job.tables, recipes, claims, settings, job["seed"], job["bins"])
