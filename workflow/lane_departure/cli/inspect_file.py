"""The command `inspect`: a file as a table, as a drive log, or as both if it could be either."""

from pathlib import Path
from typing import Any

import yaml

from lane_departure.cli.inspect_logs import inspect_log
from lane_departure.cli.proposed_mapping import names_suggest_log
from lane_departure.core.wording.words import Words
from lane_departure.engine.settings_file import OWN, read_settings_file
from lane_departure.engine.spelling import as_typed
from lane_departure.inputs.column_names import name_says
from lane_departure.inputs.columns import role_of
from lane_departure.inputs.reader import read_sheet
from lane_departure.logs.recordings.formats.detection import beginning, recorder_format
from lane_departure.report.table_in_brief import inspect_table
from lane_departure.settings import parse_settings


def inspect_file(path: Path, pairs: list[str], dbc: list[Path], words: Words) -> str:
    """`pairs` are settings as `key=value`."""
    settings = parse_settings(_config(path, pairs))
    part = settings.log_format.model_copy(
        update={"read": settings.read} if settings.read.model_fields_set else {}
    )
    if dbc or not path.is_file() or recorder_format(beginning(path)):
        return inspect_log(path, dbc, words, part)
    sheet = read_sheet(path, settings.read)
    has_label = settings.label or any(name_says(name, "departure") for name in sheet.names)
    if names_suggest_log(sheet.names) and not has_label:
        return inspect_log(path, [], words, part)
    table = inspect_table(sheet, settings, words)
    ordering = (name for name in sheet.names if name_says(name, "order"))
    has_clock = any(role_of(sheet, name).role != "counter" for name in ordering)
    if has_label or (sheet.has_header and not has_clock):
        return table
    log = inspect_log(path, [], words, part)
    return "\n\n".join([words("inspect.as_log"), log, words("inspect.as_table"), table])


def _config(path: Path, pairs: list[str]) -> dict[str, Any]:
    """What a run on this table would be given. A settings file for other data has no say."""
    stored = read_settings_file(OWN) if OWN.is_file() else {}
    is_ours = "logs" not in stored and Path(stored.get("table", path)).resolve() == path.resolve()
    typed = {key: yaml.safe_load(value) for key, _, value in (p.partition("=") for p in pairs)}
    return as_typed((stored if is_ours else {}) | typed, [OWN] if stored else [], pairs)
