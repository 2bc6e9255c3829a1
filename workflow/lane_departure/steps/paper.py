"""The 2013A paper by its own method."""

from lane_departure.steps.job import Job


def check_paper(job: Job) -> None:
    from lane_departure.paper.settings import require_six_features

    features = job.tables["columns"].query("role == 'feature'")
    require_six_features(list(features["column"]))
    job.write({"paper_features": features})


def fit_as_paper(job: Job) -> None:
    from lane_departure.analysis.description import describe
    from lane_departure.modelling.stored_models import stored_recipes
    from lane_departure.paper.claims import read_claims
    from lane_departure.paper.reproduction import study
    from lane_departure.paper.settings import PaperSettings

    rows = job.rows()
    settings = PaperSettings(**job["paper"])
    sound = describe(rows) | {path.stem: job.tables[path.stem] for path in job.input["sound"]}
    recipes = stored_recipes(job.input["models"])
    claims = read_claims(job.input["claims"][0])
    job.write(study(rows, sound, recipes, claims, settings, job["seed"], job["bins"]))


def paper(job: Job) -> None:
    from lane_departure.steps.figures import draw
    from lane_departure.steps.report import report

    draw(job)
    report(job)
