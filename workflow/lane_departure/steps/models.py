"""Train the models, set their thresholds and score them."""

from lane_departure.steps.job import Job


def fit(job: Job) -> None:
    from lane_departure.modelling.splits import with_folds
    from lane_departure.modelling.stored_models import save_model
    from lane_departure.modelling.training import train_and_score

    rows = job.rows()
    others = rows.others(with_folds(job.tables)) if "tracks" in job.tables else None
    fitted, tables = train_and_score(job["model"], job["grid"], rows, job["seed"], others)
    save_model(fitted, rows.training, job.output["model"][0])
    job.write(tables)


def train(job: Job) -> None:
    from lane_departure.modelling.selection import collect

    job.write(collect(*map(job.read_all, ("scores", "summaries", "tunings"))))


def score(job: Job) -> None:
    import json

    from lane_departure.analysis.evaluation import evaluate
    from lane_departure.analysis.kinds import kind_tables
    from lane_departure.analysis.thresholds import choose_thresholds
    from lane_departure.stored.choice import choice_in

    predictions = job.tables["predictions"]
    rows = job.tables["rows"]
    cost_ratio = job["costs"]["miss"] / job["costs"]["false_alarm"]
    chosen = choose_thresholds(predictions, job["threshold"], cost_ratio)
    thresholds = chosen["thresholds"]
    likeliest = job.tables["likeliest_kinds"]
    job.write(chosen | evaluate(predictions, thresholds, rows, job["seed"]))
    classes = list(job.tables["dataset"][["negative", "positive"]].iloc[0])
    job.write(kind_tables(predictions, likeliest, thresholds, rows, classes, job["seed"]))
    job.output["choice"][0].write_bytes(json.dumps(choice_in(job.tables)).encode())


def fit_learning_curve(job: Job) -> None:
    from lane_departure.analysis.learning import learning_curve
    from lane_departure.modelling.stored_models import stored_recipes

    recipes = list(stored_recipes(job.input["models"]).values())
    job.write({"learning_curve": learning_curve(recipes, job.rows().training, job["seed"])})
