from adapter import running
from lane_departure.modelling.pipelines import stored_recipes
from lane_departure.paper.claims import read_claims
from lane_departure.paper.settings import PaperSettings
from lane_departure.paper.study import study

with running(globals()) as job:
    settings = PaperSettings(**job["paper"])
    recipes, claims = stored_recipes(job.inputs), read_claims(job.input("claims"))
    job.write(study(job.rows(), job.tables, recipes, claims, settings, job["seed"], job["bins"]))
