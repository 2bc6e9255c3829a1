"""A finished study scores what is under `new` with what it has stored, without its own data."""

from collections.abc import Mapping
from typing import Any

from lane_departure.core.errors import InputError
from lane_departure.core.presentation import Presentation
from lane_departure.engine.run import PASSING, Run
from lane_departure.engine.study import DATA, Study

_OF_TABLES = ("tables/dataset.csv", "tables/models.csv", "tables/thresholds.csv")
_OF_LOGS = ("models/warning_systems.joblib",)
_FREE = {*PASSING, *Presentation.model_fields, "systems"}


def stored_config(run: Run, config: Mapping[str, Any]) -> dict[str, Any] | None:
    """The study's settings, if the command names no data, or the study's where it is not."""
    study = Study(run.results) if run.settings.new else None
    if not study or DATA.isdisjoint(study.settings):
        return None
    given = {*run.recorded, *run.named}
    differing = {key for key in given - _FREE if run.recorded.get(key) != study.settings.get(key)}
    needed = _OF_TABLES if "table" in study.settings else _OF_LOGS
    if differing & DATA or (given & DATA and run.has_data()):
        return None
    if missing := [name for name in needed if not (run.results / name).is_file()]:
        if needed is _OF_TABLES or given & DATA:
            return None  # The run goes on to name the setting or the file that it lacks.
        raise InputError("error.stored_unfinished", path=str(run.results), name=missing[0])
    if differing:
        raise InputError("error.stored_differs", names=sorted(differing), path=str(run.results))
    for name in needed:
        if name in study.receipts and study.receipts[name].sha256 and study.is_edited(name):
            raise InputError("error.stored_edited", path=str(run.results / name))
    return study.settings | {key: config[key] for key in given & _FREE}
