"""A fitted model as plain numbers, and back.

The numbers include a probe: some rows, with the scores that the fit itself gave them. A model that
is rebuilt must give them again, so it can never differ in silence.
"""

from dataclasses import asdict, astuple, replace
from pathlib import Path

import numpy as np
import sklearn
from sklearn.pipeline import Pipeline

from lane_departure.core.arrays import Floats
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
from lane_departure.modelling.training_range import Span, TrainingRange
from lane_departure.stored.fitted_numbers import model_numbers, preparation_numbers
from lane_departure.stored.number_files import Numbers, read_numbers, write_numbers

TOLERANCE = 1e-6
PROBE_ROWS = 200


def save_model(fitted: Fitted, training: Rows, path: Path) -> None:
    """Writes the model, once its numbers have shown that they score as the fit does."""
    probe = training.values[:: max(1, len(training) // PROBE_ROWS)]
    numbers = {
        "recipe": asdict(fitted.recipe),
        "features": fitted.features,
        "preparation": preparation_numbers(fitted.scorer),
        "model": model_numbers(fitted.scorer["model"]) or _as_rows(fitted, training),
        "calibration": astuple(fitted.calibration),
        "spans": {name: astuple(span) for name, span in fitted.seen.spans.items()},
        "categories": fitted.seen.categories,
        "kind_names": fitted.kind_names,
        "scikit_learn": sklearn.__version__,
        "probe": {"values": probe, "scores": fitted.scores(probe)},
    }
    rebuilt_model(numbers)
    write_numbers(numbers, path)


def read_model(path: Path) -> Fitted:
    return rebuilt_model(read_numbers(path.read_bytes()))


def stored_recipes(paths: list[Path]) -> dict[str, Recipe]:
    """Returns the tuned recipe of each of these saved models."""
    return {path.stem: Recipe(**read_numbers(path.read_bytes())["recipe"]) for path in paths}


def rebuilt_model(numbers: Numbers) -> Fitted:
    """Returns the model, and raises InputError unless it gives the scores of its probe."""
    recipe = Recipe(**numbers["recipe"])
    features = numbers["features"]
    model = _rebuilt_estimator(numbers["model"], recipe, len(features))
    scorer = Pipeline([*_rebuilt_preparation(numbers["preparation"]).steps, ("model", model)])
    spans = {name: Span(*ends) for name, ends in numbers["spans"].items()}
    fitted = Fitted(
        recipe,
        features,
        scorer,
        Calibration(*numbers["calibration"]),
        TrainingRange(spans, numbers["categories"]),
        tuple(numbers["kind_names"]),
    )
    probe = numbers.get("probe")
    if probe and not _are_close(fitted.scores(probe["values"]), probe["scores"]):
        versions = {"then": numbers["scikit_learn"], "now": sklearn.__version__}
        raise InputError("error.scores_differ", model=recipe.model, **versions)
    return fitted


def scikit_learn_pipeline(fitted: Fitted, rows: Rows) -> Estimator:
    """Returns a pipeline of scikit-learn's own classes if a new fit scores as the stored one does.

    Otherwise, as for boosting under another release, it returns the stored one.
    """
    if not isinstance(fitted.scorer["model"], StoredClassifier):
        return fitted.scorer
    again = replace(fitted, scorer=fitted.recipe.fit(rows.training))
    values = rows.sample(10 * PROBE_ROWS, seed=0).values
    # Two trees can agree on the real rows and still split on other features.
    shuffled = np.random.default_rng(0).permuted(values, axis=0)
    tried = np.concatenate([values, shuffled])
    return again.scorer if _are_close(again.scores(tried), fitted.scores(tried)) else fitted.scorer


def _are_close(scores: Floats, expected: Floats) -> bool:
    return bool(np.all(np.abs(scores - expected) <= TOLERANCE))


def _as_rows(fitted: Fitted, training: Rows) -> Numbers:
    """kNN is its training rows. So is any model whose fitted numbers we do not know."""
    rows = fitted.recipe.rows_to_fit(training)
    with np.errstate(invalid="ignore"):
        values = fitted.scorer[:-1].transform(rows.values)
    parameters = fitted.scorer["model"].get_params()
    plain = {
        key: value for key, value in parameters.items() if isinstance(value, int | float | str)
    }
    return {"kind": "rows", "values": values, "targets": rows.targets, "parameters": plain}


def _rebuilt_estimator(numbers: Numbers, recipe: Recipe, feature_count: int) -> Estimator:
    if numbers["kind"] in STORED_CLASSIFIERS:
        return STORED_CLASSIFIERS[numbers["kind"]](numbers)
    targets = numbers["targets"] if numbers["kind"] == "rows" else numbers["attributes"]["classes_"]
    context = FitContext(
        len(targets), feature_count, recipe.training_rows, recipe.seed, len(np.unique(targets))
    )
    estimator = MODELS[recipe.model].build(recipe.parameters, context)
    if numbers["kind"] == "rows":
        known = numbers["parameters"].keys() & estimator.get_params().keys()
        estimator.set_params(**{key: numbers["parameters"][key] for key in known})
        return estimator.fit(numbers["values"], targets)
    for name, value in numbers["attributes"].items():
        if name.endswith("_") and not name.startswith("_"):  # scikit-learn's public, fitted ones
            setattr(estimator, name, value)
    return estimator


def _rebuilt_preparation(numbers: Numbers) -> Estimator:
    """Fits the steps on made-up rows that hold each category, and then gives them their numbers."""
    is_category = np.asarray(numbers["is_category"], dtype=bool)
    columns = []
    for categories in numbers["categories"]:
        # A category that comes twice outnumbers the rare ones, which then share one indicator.
        frequent = np.setdiff1d(categories["known"], categories["rare"])
        columns.append(np.concatenate([categories["known"], frequent]))
    made_up = np.zeros((max(map(len, columns), default=1), len(is_category)))
    for place, column in zip(np.flatnonzero(is_category), columns, strict=True):
        made_up[:, place] = np.pad(column, (0, len(made_up) - len(column)), mode="edge")
    steps = preparation(is_category).fit(made_up)
    if scaling := numbers["scaling"]:
        of_numbers = number_steps(steps)
        of_numbers["scale"].mean_ = scaling["mean"]
        of_numbers["scale"].var_ = scaling["variance"]
        of_numbers["scale"].scale_ = scaling["scale"]
        of_numbers["fill"].statistics_ = scaling["fill"]
    return steps
