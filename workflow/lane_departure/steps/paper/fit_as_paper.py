"""The step that follows the paper's method, faults included."""

from lane_departure.analysis.description import describe
from lane_departure.modelling.stored_models import stored_recipes
from lane_departure.paper.claims import read_claims
from lane_departure.paper.reproduction import reproduce_paper
from lane_departure.paper.settings import PaperSettings
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write the paper's tables, and a verdict on each of its claims."""
    rows = job.rows()
    settings = PaperSettings(**job["paper"])
    main_tables = {path.stem: job.tables[path.stem] for path in job.input["main_study"]}
    main_study = describe(rows) | main_tables
    recipes = stored_recipes(job.input["models"])
    claims = read_claims(job.input["claims"][0])
    job.write(
        reproduce_paper(rows, main_study, recipes, claims, settings, job["seed"], job["bins"])
    )
