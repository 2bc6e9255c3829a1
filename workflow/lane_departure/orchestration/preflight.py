"""Reads the input before the first job starts, so that a fault in it costs and changes nothing."""

from lane_departure.errors import InputError
from lane_departure.orchestration.run import Run
from lane_departure.orchestration.stale import read_manifest

# A larger file is not read twice: its own job comes first and gives the same message.
_LARGEST_BYTES = 20_000_000


def preflight(run: Run, planned: set[str]) -> None:
    """`planned` names the rules that are about to run."""
    if "predict" in planned and "all" not in planned:
        _require_same_model(run)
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
        read_features(run.new, features, run.settings.read)


def _require_same_model(run: Run) -> None:
    """A forgotten `table=` would otherwise train on the stand-in, and score with that."""
    if run.settings.new is None:
        raise InputError("error.needs_new")
    earlier, now = read_manifest(run)["settings"], run.model_settings()
    if forgotten := [f"{key}={value}" for key, value in earlier.items() if key not in now]:
        raise InputError("error.settings_forgotten", settings=forgotten, path=str(run.results))
