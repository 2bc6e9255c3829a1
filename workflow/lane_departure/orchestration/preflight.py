"""Reads the input before the first job starts, so that a fault in it costs and changes nothing."""

import yaml

from lane_departure.errors import InputError
from lane_departure.orchestration.run import Run
from lane_departure.orchestration.stale import read_manifest
from lane_departure.settings import STAND_IN

# A larger file is not read twice: its own job comes first and gives the same message.
_LARGEST_BYTES = 20_000_000


def preflight(run: Run, planned: set[str]) -> None:
    """`planned` names the rules that are about to run."""
    if "predict" in planned and run.settings.new is None:
        raise InputError("error.needs_new")
    # One step with `table=` forgotten would replace the user's results by the stand-in's.
    if not planned & {"all", "report"}:
        if "predict" in planned:
            _require_same(run)
        elif "load" in planned and run.settings.table == STAND_IN and not run.settings.uses_logs:
            _require_same(run, {"table", "logs"})
    if run.settings.uses_logs:
        if "paper" in planned:
            raise InputError("error.paper_needs_table")
    elif needing_logs := planned & {"warnings", "forecast"}:
        raise InputError("error.needs_logs", target=min(needing_logs))
    elif planned & {"load", "paper", "predict"}:
        _read_ahead(run, planned)


def _read_ahead(run: Run, planned: set[str]) -> None:
    # Imported late, so that a run which only draws or has nothing to do starts quickly.
    from lane_departure.inputs.new_rows import read_features
    from lane_departure.inputs.table import load_table
    from lane_departure.paper.settings import require_six_features
    from lane_departure.storage import read_table

    if "load" not in planned:
        columns = read_table(run.results / "tables" / "columns.csv")
    elif run.table.stat().st_size <= _LARGEST_BYTES:
        columns = load_table(run.table, run.settings)["columns"]
    else:
        return
    features = list(columns.loc[columns["role"] == "feature", "column"])
    if "paper" in planned:
        require_six_features(features)
    if "predict" in planned and run.new.stat().st_size <= _LARGEST_BYTES:
        read_features(run.new, features, [], run.settings)


def _require_same(run: Run, keys: set[str] | None = None) -> None:
    """Stops if the results were made with one of these settings, or any, that is now left out."""
    earlier, now = read_manifest(run)["settings"], run.model_settings()
    forgotten = [key for key in earlier if key not in now and (keys is None or key in keys)]
    if forgotten:
        typed = " ".join(_as_typed(key, earlier[key]) for key in forgotten)
        raise InputError("error.settings_forgotten", settings=typed, path=str(run.results))


def _as_typed(key: str, value: object) -> str:
    flow = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=10**6)
    text = f"{key}={value if isinstance(value, str) else flow.strip()[1:-1]}"
    return f'"{text}"' if " " in text or "{" in text else text
