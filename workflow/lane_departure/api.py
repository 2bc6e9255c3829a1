"""The workflow from Python. Keywords are the settings, and a DataFrame may stand for a file."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from lane_departure.cli.launcher import workflow_root
from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError, plain_os_errors
from lane_departure.core.rows import FEATURE_PREFIX
from lane_departure.engine.settings_file import stated_settings
from lane_departure.inputs.table import load_table
from lane_departure.inputs.typed import save_frame
from lane_departure.logs.fleet.survey import read_and_survey
from lane_departure.logs.recordings.files import plan_logs
from lane_departure.results import Results
from lane_departure.settings import parse_settings

__all__ = ["InputError", "Logs", "Results", "Table", "open_study", "read_logs", "read_table", "run"]
Data = str | os.PathLike[str] | pd.DataFrame


class Table(NamedTuple):
    rows: pd.DataFrame
    """The features, then the label as 1 or 0, indexed by each row's number in the data."""
    columns: pd.DataFrame
    """Each column's `role`, and the `reason` for it."""
    groups: "pd.Series[int]"
    """Rows with the same number stay together in every split."""


class Logs(NamedTuple):
    signals: pd.DataFrame
    """Every row of every drive, in SI units."""
    crossings: pd.DataFrame
    excursions: pd.DataFrame
    """Every time over a line, counted or not, with its `reason`."""


def run(*targets: str, **settings: Any) -> Results:
    """Does what `snakemake TARGETS --config SETTINGS` does. A fault raises `InputError`."""
    results = settings.get("results") or stated_settings(workflow_root()).get("results", "results")
    folder = Path(str(results)).expanduser()
    if folder.is_file():
        raise InputError("error.results_is_file", path=str(folder))
    with plain_os_errors():
        config = _as_config(settings, folder / "inputs") | {"results": str(folder)}
    if "accept" not in targets:  # A gate must get as far as withdrawing its old verdict.
        parse_settings(config)  # so that a slip of the pen is told at once
    has_failed, said = _snakemake([*targets, "--quiet", "all"], config)
    if has_failed and not said:  # Snakemake's own complaint, such as an unknown target, was hidden.
        has_failed, said = _snakemake([*targets, "--quiet", "rules", "progress", "host"], config)
    if has_failed:
        raise InputError("error.as_said", said=said.strip())
    print(said, end="", file=sys.stderr)  # what was moved to earlier/
    return Results(folder)


def _snakemake(arguments: list[str], config: dict[str, Any]) -> tuple[bool, str]:
    """Returns whether it failed, and what it said."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "settings.json").write_text(json.dumps(config))
        command = [sys.executable, "-P", "-X", "utf8", "-m", "snakemake", *arguments]
        command += ["--snakefile", str(workflow_root() / "Snakefile")]
        command += ["--configfile", str(Path(scratch, "settings.json"))]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    profile = "Using workflow specific profile"  # Snakemake says so even when it is quiet.
    said = "".join(line for line in done.stderr.splitlines(True) if profile not in line)
    return done.returncode != 0, said


def open_study(results: str | os.PathLike[str] = "results") -> Results:
    """A folder that the workflow has written, or one under `earlier/`. It is only read."""
    with plain_os_errors():
        study = Results(Path(results).expanduser())
        if not study.tables:
            raise InputError("error.no_study", path=str(results))
    return study


def read_table(table: Data, **settings: Any) -> Table:
    """Reads and checks a table as the rule `load` does, and writes nothing."""
    with tempfile.TemporaryDirectory() as scratch:
        checked = parse_settings(_as_config(settings | {"table": table}, Path(scratch)))
        found = load_table(Path(checked.table).expanduser(), checked)
    rows = found["rows"].set_index("row")
    label = found["dataset"]["label_column"].iloc[0]
    features = rows.loc[:, rows.columns.str.startswith(FEATURE_PREFIX)]
    features = features.rename(columns=lambda name: name.removeprefix(FEATURE_PREFIX))
    columns = found["columns"][["column", "role", "reason", "missing"]]
    return Table(pd.concat([features, rows["label"].rename(label)], axis=1), columns, rows["group"])


def read_logs(logs: Data, **settings: Any) -> Logs:
    """Reads and checks drive logs as the rule `crossings` does, but all at once, in memory."""
    with tempfile.TemporaryDirectory() as scratch:
        checked = parse_settings(_as_config(settings | {"logs": logs}, Path(scratch)))
        plan = plan_logs(checked, generated=[])
        signals, found = read_and_survey(plan.files, plan.side_files, checked)
    return Logs(signals.reset_index(drop=True), found["crossings"], found["excursions"])


def _as_config(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    """As plain data. A DataFrame is saved in a folder that is named after its content."""
    config = dict(settings)
    for key, frame in settings.items():
        if isinstance(frame, pd.DataFrame):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                save_frame(frame, draft := Path(scratch, "draft"))
                config[key] = saved = folder / checksum(draft)[:12] / f"{key}.parquet"
                saved.parent.mkdir(exist_ok=True)
                if not saved.exists():
                    draft.replace(saved)
    plain: dict[str, Any] = json.loads(json.dumps(config, default=_plain))
    return plain


def _plain(value: Any) -> Any:
    """A path, or a number or an array of NumPy's."""
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)
