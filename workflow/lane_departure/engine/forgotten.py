"""Stops a command that would change a setting of the study without saying so."""

import re
from typing import Any

import yaml

from lane_departure.core.errors import InputError
from lane_departure.engine.run import DATA, Run, recorded_settings
from lane_departure.settings import Settings, parse_settings
from lane_departure.stored.manifest import FORMAT
from lane_departure.stored.study import Study


def settings_of(study: Study) -> dict[str, Any]:
    """Returns the study's settings, spelt as today's are."""
    if study.manifest.format < FORMAT:
        return recorded_settings(parse_settings(study.manifest.settings))
    return study.manifest.settings


def require_settings(study: Study, run: Run) -> None:
    """A setting may change only if the command names it, or its line in the file has changed."""
    if not study.has_manifest:
        return
    then = settings_of(study)
    now = run.recorded
    changed = [key for key in {**then, **now} if then.get(key) != now.get(key)]
    meant = {key for key in changed if key in run.named or _was_edited(key, study, run)}
    if meant & DATA:
        return  # The command names other data, and so begins another study.
    if left_out := [key for key in changed if key not in meant]:
        values = Settings().model_dump(mode="json") | then
        typed = " ".join(_as_typed(key, values.get(key)) for key in left_out)
        raise InputError("error.settings_forgotten", settings=typed, path=str(study.folder))


def _was_edited(key: str, study: Study, run: Run) -> bool:
    if key not in run.settings_file:
        return False
    line_then = study.manifest.settings_file.get(key, "")
    if line_then is None:  # An older format did not record it. A default proves no intent.
        return key in run.recorded
    return line_then != run.settings_file[key]


def _as_typed(key: str, value: object) -> str:
    flow = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=10**6)
    text = f"{key}={value if isinstance(value, str) else flow.strip()[1:-1]}"
    return text if re.fullmatch(r"[\w=./\\:,+-]+", text) else f'"{text}"'
