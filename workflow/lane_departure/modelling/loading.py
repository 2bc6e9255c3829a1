"""Opens the models of a stored study, of any format."""

from dataclasses import replace
from functools import partial

import numpy as np
import sklearn

from lane_departure.core.errors import InputError
from lane_departure.core.rows import Rows
from lane_departure.modelling.models import Estimator
from lane_departure.modelling.pipelines import Fitted
from lane_departure.modelling.stored_models import PROBE_ROWS, rebuilt_model, scikit_learn_pipeline
from lane_departure.stored.number_files import Numbers
from lane_departure.stored.study import Study


def fitted_model(study: Study, model: str, same_release: bool = False) -> Fitted:
    """Return one of a study's models, rebuilt from its stored numbers.

    Args:
        study: The stored study that holds the model.
        model: The model's name, such as `logistic`.
        same_release: Whether to raise `InputError` if another release of scikit-learn made it.
    """
    numbers = study.model_numbers(model)
    with study.refusing_damage(study.model_file(model)):
        then = numbers["scikit_learn"]
        now = sklearn.__version__
        if same_release and _release(then) != _release(now):
            raise InputError("error.other_version", path=str(study.folder), then=then, now=now)
        if "probe" not in numbers:
            numbers["probe"] = _probe_from_tables(study, model)
        fitted = rebuilt_model(numbers)
    return replace(fitted, fit_again=partial(_fit_again, study, fitted))


def _release(version: str) -> list[str]:
    """Return the first two parts of a version, so that 1.7.0 and 1.7.2 are the same release."""
    return version.split(".")[:2]


def _fit_again(study: Study, fitted: Fitted) -> Estimator:
    """Return the pipeline in scikit-learn's own classes if possible, and else the stored one."""
    rows = _split_rows(study)
    if rows is None:
        return fitted.scorer
    return scikit_learn_pipeline(fitted, rows)


def _split_rows(study: Study) -> Rows | None:
    """Return the study's rows with their folds, or None if the rows or the split cannot be read."""
    try:
        rows = study.rows()
        if rows is None:
            return None
        return Rows.from_tables(rows, study.table("split", unedited=True))
    except InputError:  # The model itself needs neither file.
        return None


def _probe_from_tables(study: Study, model: str) -> Numbers | None:
    """Return a probe made of the first test rows and their stored scores, if the study has them.

    A probe is what a rebuilt model is checked against. An older format stores none with the model.
    """
    rows = _split_rows(study)
    if rows is None or "predictions" not in study.tables:
        return None
    row_count = min(len(rows.test), PROBE_ROWS)
    probe = rows.test.take(np.arange(row_count))
    predictions = study.tables["predictions"]
    of_model = predictions[predictions["model"] == model]
    scores = of_model.set_index("row")["score"].reindex(probe.numbers)
    return {"values": probe.values, "scores": scores.to_numpy()}
