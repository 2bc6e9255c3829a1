"""A finished study scores what is under `new` with what it has stored, without its own data."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lane_departure.core.errors import InputError
from lane_departure.core.presentation import Presentation
from lane_departure.engine.forgotten import settings_of
from lane_departure.engine.run import DATA, PER_COMMAND_SETTINGS, Run
from lane_departure.stored.study import Study

# These come from the command alone. A study must not choose code to run, nor a place to write to.
_FREE = {*PER_COMMAND_SETTINGS, *Presentation.model_fields, "systems"}


def stored_config(run: Run, config: Mapping[str, Any]) -> dict[str, Any] | None:
    """The study's settings, if the command names no data, or the study's where it is not."""
    study = Study(run.results) if run.settings.new else None
    if not study or DATA.isdisjoint(study.manifest.settings):
        return None
    settings = settings_of(study)
    given = {*run.recorded, *run.named}
    differing = {key for key in given - _FREE if run.recorded.get(key) != settings.get(key)}
    needed = study.choice_file if "table" in settings else study.systems_file
    if differing & DATA or (given & DATA and run.has_data()):
        return None
    if needed not in study.names:
        if "table" in settings or given & DATA:
            return None  # The run goes on to name the setting or the file that it lacks.
        raise InputError("error.stored_unfinished", path=str(run.results), name=needed)
    if differing:
        raise InputError("error.stored_differs", names=sorted(differing), path=str(run.results))
    kept = {key: settings[key] for key in settings if key not in _FREE or key == "language"}
    return kept | {key: config[key] for key in given & _FREE}


def stored_copy(results: Path, system: str, file: str) -> Path:
    """Returns where a study keeps its copy of one of the user's own algorithms."""
    return results / "models" / "systems" / quote(system, safe="") / Path(file).name


def systems_left_out(run: Run) -> dict[str, str]:
    """Returns the stored copies of the study's own algorithms that this command does not name."""
    systems = Study(run.results).manifest.settings.get("systems", {})
    return {
        name: stored_copy(run.results, name, file).as_posix()
        for name, file in systems.items()
        if name not in run.settings.systems
    }
