"""What the features hold, and which of them matter."""

from lane_departure.steps.job import Job


def pca(job: Job) -> None:
    from lane_departure.analysis.description import standardised
    from lane_departure.analysis.pca import pca_tables
    from lane_departure.steps.figures import draw

    training = job.rows().training.numeric
    job.write(pca_tables(training, standardised(training, job.tables["zscore"]), job["seed"]))
    draw(job)


def mutual_information(job: Job) -> None:
    from lane_departure.analysis.information import information_table
    from lane_departure.steps.figures import draw

    job.write({"mutual_information": information_table(job.rows().training, job["bins"])})
    draw(job)


def grow_tree(job: Job) -> None:
    from lane_departure.analysis.tree import tree_tables
    from lane_departure.modelling.pipelines import tuned_or_plain
    from lane_departure.modelling.stored_models import stored_recipes

    training = job.rows().training
    recipe = tuned_or_plain("tree", stored_recipes(job.input["models"]), training, job["seed"])
    job.write(tree_tables(recipe, training))


def permute_features(job: Job) -> None:
    from lane_departure.analysis.equation import equation_table
    from lane_departure.analysis.importance import importance_tables
    from lane_departure.analysis.information import information_table
    from lane_departure.modelling.stored_models import read_model, stored_recipes
    from lane_departure.stored.choice import chosen_model

    recipes = stored_recipes(job.input["models"])
    training = job.rows().training
    chosen = recipes[chosen_model(job.tables["models"])]
    other_measures = information_table(training, job["bins"]), job.tables["tree_importance"]
    job.write(importance_tables(chosen, recipes, training, *other_measures))
    logistic = (read_model(path) for path in job.input["models"] if path.stem == "logistic")
    job.write({"equation": equation_table(next(logistic, None), training)})


def search_subsets(job: Job) -> None:
    from lane_departure.analysis.information import information_table
    from lane_departure.analysis.subsets import subset_tables
    from lane_departure.modelling.stored_models import stored_recipes
    from lane_departure.stored.choice import chosen_model

    chosen = stored_recipes(job.input["models"])[chosen_model(job.tables["models"])]
    rows = job.rows()
    job.write(subset_tables(chosen, rows, information_table(rows.training, job["bins"])))
