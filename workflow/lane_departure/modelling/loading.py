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
    """Returns the model. With `same_release`, no other release of scikit-learn may have made it."""
    numbers = study.model_numbers(model)
    with study.refusing_damage(study.model_file(model)):
        then = numbers["scikit_learn"]
        now = sklearn.__version__
        if same_release and then.split(".")[:2] != now.split(".")[:2]:
            raise InputError("error.other_version", path=str(study.folder), then=then, now=now)
        if "probe" not in numbers:
            numbers["probe"] = _probe_from_tables(study, model)
        fitted = rebuilt_model(numbers)
    return replace(fitted, fit_again=partial(_fit_again, study, fitted))


def _fit_again(study: Study, fitted: Fitted) -> Estimator:
    rows = _split_rows(study)
    return fitted.scorer if rows is None else scikit_learn_pipeline(fitted, rows)


def _split_rows(study: Study) -> Rows | None:
    try:
        rows = study.rows()
        return None if rows is None else Rows.from_tables(rows, study.table("split", unedited=True))
    except InputError:  # The model itself needs neither file.
        return None


def _probe_from_tables(study: Study, model: str) -> Numbers | None:
    """An older format has no probe, but may have its test rows and the scores that they got."""
    rows = _split_rows(study)
    if rows is None or "predictions" not in study.tables:
        return None
    test = rows.test.take(np.arange(min(len(rows.test), PROBE_ROWS)))
    predictions = study.tables["predictions"]
    scores = predictions[predictions["model"] == model].set_index("row")["score"]
    return {"values": test.values, "scores": scores.reindex(test.numbers).to_numpy()}
