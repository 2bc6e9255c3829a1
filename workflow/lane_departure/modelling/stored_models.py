"""A fitted model as plain numbers, and back.

The numbers include a probe: some rows, with the scores that the fit itself gave them. A model that
is rebuilt must give them again, so it can never differ in silence.
"""

from dataclasses import asdict, astuple, replace
from pathlib import Path

import numpy as np
import sklearn
from sklearn.pipeline import Pipeline

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.core.errors import InputError
from lane_departure.core.rows import Rows
from lane_departure.modelling.models import MODELS, Estimator, FitContext
from lane_departure.modelling.pipelines import (
    Calibration,
    Fitted,
    Recipe,
    number_steps,
    preparation,
)
from lane_departure.modelling.stored_estimators import STORED_CLASSIFIERS, StoredClassifier
from lane_departure.modelling.training import Trained
from lane_departure.modelling.training_range import Span, TrainingRange
from lane_departure.stored.fitted_numbers import model_numbers, preparation_numbers
from lane_departure.stored.number_files import Numbers, read_numbers, write_numbers

TOLERANCE = 1e-6
"""Two probabilities that differ by no more than this count as the same."""
PROBE_ROWS = 200
_ROWS_TO_COMPARE_FITS = 10 * PROBE_ROWS
# Recipes of those formats do not say which sample their fits saw. None of them thinned.
_MAX_ROWS_UP_TO_FORMAT_3 = {"svm": 50_000, "tree": 200_000, "knn": 60_000, "boosting": 200_000}


def save_model(fitted: Fitted, training: Rows, path: Path) -> None:
    """Write a model to `path`, once its numbers have shown that they score as the fit does.

    `training` are the rows that its recipe was given.
    """
    write_numbers(_checked_numbers(fitted, fitted.recipe.rows_to_fit(training)), path)


def save_fold_models(trained: Trained, path: Path) -> None:
    """Write the model of each fold, and the final one, to the one file at `path`."""
    fitted_rows = trained.fitted.recipe.rows_to_fit(trained.learnt_from)
    numbers = {
        str(fold): _checked_numbers(fitted, fitted_rows.outside([fold]))
        for fold, fitted in trained.fold_models.items()
    }
    write_numbers(numbers, path)


def read_fold_models(path: Path) -> dict[int, Fitted]:
    """Return the models that `save_fold_models` wrote to `path`, by the fold that each scores."""
    numbers_by_fold = read_numbers(path.read_bytes())
    return {int(fold): rebuilt_model(numbers) for fold, numbers in numbers_by_fold.items()}


def _checked_numbers(fitted: Fitted, fitted_rows: Rows) -> Numbers:
    """Return a model's numbers, with a probe that is spread evenly over the rows that it saw."""
    step = max(1, len(fitted_rows) // PROBE_ROWS)
    probe = fitted_rows.values[::step]
    numbers = {
        "recipe": asdict(fitted.recipe),
        "features": fitted.features,
        "preparation": preparation_numbers(fitted.scorer),
        "model": model_numbers(fitted.scorer["model"]) or _as_rows(fitted, fitted_rows),
        "calibration": astuple(fitted.calibration),
        "spans": {name: astuple(span) for name, span in fitted.training_range.spans.items()},
        "categories": fitted.training_range.categories,
        "kind_names": fitted.kind_names,
        "scikit_learn": sklearn.__version__,
        "probe": {"values": probe, "scores": fitted.scores(probe)},
    }
    rebuilt_model(numbers)  # This raises if the scores differ.
    return numbers


def read_model(path: Path) -> Fitted:
    """Return the model that `save_model` wrote to `path`."""
    return rebuilt_model(read_numbers(path.read_bytes()))


def stored_recipes(paths: list[Path]) -> dict[str, Recipe]:
    """Return the tuned recipe of each model saved at `paths`, by its file's name without suffix."""
    return {path.stem: _stored_recipe(read_numbers(path.read_bytes())) for path in paths}


def _stored_recipe(numbers: Numbers) -> Recipe:
    """Return the recipe in a model's `numbers`. One of an older format gets the limit of then."""
    stored = numbers["recipe"]
    return Recipe(**{"max_rows": _MAX_ROWS_UP_TO_FORMAT_3.get(stored["model"])} | stored)


def rebuilt_model(numbers: Numbers) -> Fitted:
    """Return the model that `numbers` describe. Raise `InputError` if it fails its probe."""
    recipe = _stored_recipe(numbers)
    features = numbers["features"]
    estimator = _rebuilt_estimator(numbers["model"], recipe, len(features))
    first_steps = _rebuilt_preparation(numbers["preparation"]).steps
    spans = {name: Span(*ends) for name, ends in numbers["spans"].items()}
    fitted = Fitted(
        recipe=recipe,
        features=features,
        scorer=Pipeline([*first_steps, ("model", estimator)]),
        calibration=Calibration(*numbers["calibration"]),
        training_range=TrainingRange(spans, numbers["categories"]),
        kind_names=tuple(numbers["kind_names"]),
    )
    probe = numbers.get("probe")
    if probe and not _are_close(fitted.scores(probe["values"]), probe["scores"]):
        raise InputError(
            "error.scores_differ",
            model=recipe.model,
            then=numbers["scikit_learn"],
            now=sklearn.__version__,
        )
    return fitted


def scikit_learn_pipeline(fitted: Fitted, rows: Rows) -> Estimator:
    """Return a pipeline of scikit-learn's own classes, if a new fit scores as the stored one does.

    Otherwise, as for boosting under another release, it returns the stored pipeline. `rows` are all
    rows of the study, of which the new fit sees the training rows.
    """
    if not isinstance(fitted.scorer["model"], StoredClassifier):
        return fitted.scorer
    refitted = replace(fitted, scorer=fitted.recipe.fit(rows.training))
    real_rows = rows.sample(_ROWS_TO_COMPARE_FITS, seed=0).values
    # Two trees can agree on the real rows and still split on other features. Rows in which each
    # column is shuffled on its own show that.
    shuffled_rows = np.random.default_rng(0).permuted(real_rows, axis=0)
    values = np.concatenate([real_rows, shuffled_rows])
    if _are_close(refitted.scores(values), fitted.scores(values)):
        return refitted.scorer
    return fitted.scorer


def _are_close(scores: Floats, expected: Floats) -> bool:
    differences = np.abs(scores - expected)
    return bool(np.all(differences <= TOLERANCE))


def _as_rows(fitted: Fitted, rows: Rows) -> Numbers:
    """Return a model as its prepared training rows and its parameters, to be fitted on loading.

    kNN is nothing but its training rows. Any model whose fitted numbers we do not know is stored in
    the same way.
    """
    first_steps = fitted.scorer[:-1]
    with np.errstate(invalid="ignore"):  # A feature may be empty in these rows.
        values = first_steps.transform(rows.values)
    parameters = fitted.scorer["model"].get_params()
    storable = {
        key: value for key, value in parameters.items() if isinstance(value, int | float | str)
    }
    return {"kind": "rows", "values": values, "targets": rows.targets, "parameters": storable}


def _rebuilt_estimator(numbers: Numbers, recipe: Recipe, feature_count: int) -> Estimator:
    """Return the last step of the pipeline, from whichever `kind` of numbers it is stored as."""
    kind = numbers["kind"]
    if kind in STORED_CLASSIFIERS:
        return STORED_CLASSIFIERS[kind](numbers)

    if kind == "rows":
        estimator = _unfitted_estimator(recipe, numbers["targets"], feature_count)
        # Another release of scikit-learn may not have all of the stored parameters.
        known = numbers["parameters"].keys() & estimator.get_params().keys()
        estimator.set_params(**{key: numbers["parameters"][key] for key in known})
        return estimator.fit(numbers["values"], numbers["targets"])

    attributes = numbers["attributes"]
    estimator = _unfitted_estimator(recipe, attributes["classes_"], feature_count)
    for name, value in attributes.items():
        # scikit-learn's public, fitted attributes are named like `coef_`.
        if name.endswith("_") and not name.startswith("_"):
            setattr(estimator, name, value)
    return estimator


def _unfitted_estimator(recipe: Recipe, targets: Integers, feature_count: int) -> Estimator:
    """Return the estimator that the recipe builds for rows with these `targets`."""
    context = FitContext(
        rows=len(targets),
        features=feature_count,
        training_rows=recipe.training_rows,
        seed=recipe.seed,
        classes=len(np.unique(targets)),
    )
    return MODELS[recipe.model].build(recipe.parameters, context)


def _rebuilt_preparation(numbers: Numbers) -> Estimator:
    """Return the steps before the estimator: fitted on made-up rows, then given their numbers."""
    is_category = np.asarray(numbers["is_category"], dtype=bool)
    made_up_rows = _rows_with_each_category(is_category, numbers["categories"])
    steps = preparation(is_category).fit(made_up_rows)
    scaling = numbers["scaling"]
    if scaling:
        of_numbers = number_steps(steps)
        of_numbers["scale"].mean_ = scaling["mean"]
        of_numbers["scale"].var_ = scaling["variance"]
        of_numbers["scale"].scale_ = scaling["scale"]
        of_numbers["fill"].statistics_ = scaling["fill"]
    return steps


def _rows_with_each_category(is_category: Mask, categories_by_feature: list[Numbers]) -> Floats:
    """Return made-up rows from which an encoder learns the stored categories. Numbers are all 0.

    Args:
        is_category: For each feature, whether it holds categories.
        categories_by_feature: For each that does, all its `known` categories and the `rare` ones.
    """
    columns = []
    for categories in categories_by_feature:
        # A category that comes twice outnumbers the rare ones, which then share one indicator.
        # If 0, 1, 2 are known and 1 is rare, the column is 0, 1, 2, 0, 2.
        frequent = np.setdiff1d(categories["known"], categories["rare"])
        columns.append(np.concatenate([categories["known"], frequent]))
    row_count = max((len(column) for column in columns), default=1)
    rows = np.zeros((row_count, len(is_category)))
    for position, column in zip(np.flatnonzero(is_category), columns, strict=True):
        # A short column is filled up with its last category.
        rows[:, position] = np.pad(column, (0, row_count - len(column)), mode="edge")
    return rows
