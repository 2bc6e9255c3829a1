"""Migrates a study of format 1, 2 or 3 as it is read. The folder itself is never changed.

    Format  Version  Its manifest       Checksums        Models
    1       0.1.0    lists `files`      none             pickles
    2       0.2.0    says 2             work/receipts/   pickles, with warning systems
    3       0.3.0    says 2 as well     work/receipts/   the same

Libraries are imported late, because the Snakefile reads the manifest at every start.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lane_departure.core.contracts import CONTRACTS
from lane_departure.core.presentation import Presentation
from lane_departure.core.wording.words import Words
from lane_departure.stored.manifest import ROWS, UNKNOWN, Manifest

if TYPE_CHECKING:
    import pandas as pd

    from lane_departure.stored.number_files import Numbers

SYSTEMS = "models/warning_systems.joblib"
_RECEIPTS = "work/receipts"
_SCRATCH = ("work/", "logs/", "paper/work/")
_STAND_IN_OF_THEN = b"e66495c1921516717dc781dafdcdcbf443bbd0ebc8ba214c2fd9303aba459985"


# The manifest


def migrated_manifest(stored: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Returns the manifest with today's fields. Its `format` goes on naming that of the files."""
    settings = dict(stored["settings"])
    if "files" in stored:
        number = 1
        published = {name: None if _is_scratch(name) else UNKNOWN for name in stored["files"]}
        settings |= _language_of_report(folder)
    else:
        number = 3 if "presentation" in stored else 2
        published = _checksums_in_receipts(folder)
    presentation = {key: settings[key] for key in settings.keys() & Presentation.model_fields}
    data = stored.get("data") or _data_if_unrecorded(settings, folder)
    has_logs = "simulate" in settings or "logs" in settings
    if has_logs and number < 3:  # Format 3 records these names itself.
        known = Words(presentation.get("language", "en")).under("drives.feature")
        presentation["names"] = known | presentation.get("names", {})
    return {
        "format": number,
        "settings": settings,
        # A setting that the command gave hid the value that the file had for it.
        "settings_file": dict.fromkeys(settings) | stored.get("settings_file", {}),
        "data": data,
        "presentation": stored.get("presentation", presentation),
        "batches": stored.get("batches", {}),
        "published": published,
    }


def manifest_of_bare_folder(folder: Path) -> Manifest:
    """Returns what can be told of a folder without a manifest. All its files are the user's."""
    presentation = _language_of_report(folder)
    is_older = not any(folder.glob("models/*.npz"))
    if is_older:
        return Manifest(format=3, presentation=presentation)
    return Manifest(presentation=presentation)


def names_in(folder: Path) -> set[str]:
    """Returns the files that a reader may want. No list of them went along to `earlier/`."""
    patterns = ("tables/*.csv", "figures/*.png", "models/*.*", ROWS)
    paths = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix() for path in paths}


def _is_scratch(name: str) -> bool:
    return name.startswith(_SCRATCH)


def _checksums_in_receipts(folder: Path) -> dict[str, str | None]:
    published: dict[str, str | None] = {}
    for path in (folder / _RECEIPTS).rglob("*.json"):
        with suppress(ValueError, TypeError, KeyError):  # It is no receipt.
            sha256 = json.loads(path.read_bytes())["sha256"]
            name = path.relative_to(folder / _RECEIPTS).with_suffix("").as_posix()
            published[name] = None if _is_scratch(name) else sha256 or UNKNOWN
            published[path.relative_to(folder).as_posix()] = None
    return published


def _data_if_unrecorded(settings: dict[str, Any], folder: Path) -> list[str]:
    """Only simulated drives and the stand-in are sure to be had again."""
    dataset = folder / "tables/dataset.csv"
    is_stand_in = dataset.is_file() and _STAND_IN_OF_THEN in dataset.read_bytes()
    return [] if is_stand_in or "simulate" in settings else ["unknown"]


def _language_of_report(folder: Path) -> dict[str, Any]:
    with suppress(OSError), (folder / "report.html").open("rb") as report:
        if b'<html lang="zh' in report.read(100):
            return {"language": "zh"}
    return {}


# Tables

_NO_REFERENCE = "reference_seconds camera_availability camera_bias_left camera_bias_right"
_NO_REFERENCE += " camera_rmse camera_lag"
_NOT_RECORDED = "drives_with_signal lane_changes_unmatched line_offset files_passed_over"
# Columns that came later, with what they would have held. None means that it was not recorded.
# The tables of warnings are missing here on purpose: their rows were about other vehicles then,
# so today's figures would mislabel them.
_LATER_COLUMNS: dict[str, dict[str, Any]] = {
    "dataset": {"means_departure": True, "encoding": "", "hidden_rows": None},
    "coefficients": {"kind": ""},
    "pca_scores": {"kind": ""},
    "tree_nodes": {"category": ""},
    "subset_choice": {"screen": "logistic", "at_chance": None},
    "log_summary": dict.fromkeys([*_NO_REFERENCE.split(), *_NOT_RECORDED.split()]),
}


def migrated_table(
    name: str, table: "pd.DataFrame", tables: Mapping[str, "pd.DataFrame"]
) -> "pd.DataFrame":
    """Returns every stored column as it is, and after them those that can be supplied."""
    later = dict(_LATER_COLUMNS.get(name, {}))
    if name == "log_summary" and "synthetic" not in table and "dataset" in tables:
        later["synthetic"] = tables["dataset"]["synthetic"].iloc[0]
    if name == "warnings":
        later["kind"] = ["rule" if model.startswith("tlc") else "model" for model in table["model"]]
    return table.assign(**{column: later[column] for column in later if column not in table})


def implied_tables(stored: set[str]) -> set[str]:
    """Format 1 took no categories as features, so it had no table of them."""
    return {"categories"} if "zscore" in stored else set()


def implied_table(name: str) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(columns=CONTRACTS[name].names())


# Models


def model_file(model: str) -> str:
    return SYSTEMS if model == "least_margin" else f"models/{model}.joblib"


def system_numbers(content: bytes, warnings: "pd.DataFrame") -> "Numbers":
    from lane_departure.stored import fitted_numbers
    from lane_departure.stored.pickles import read_pickle

    stored = read_pickle(content)
    systems = {name: fitted_numbers.system_numbers(system) for name, system in stored.items()}
    return {"recommended": warnings.query("chosen == 1")["model"].iloc[0], "systems": systems}


def model_numbers(model: str, content: bytes) -> "Numbers":
    """Returns what today's file for this model would hold, apart from its `probe`."""
    from lane_departure.stored.pickles import read_pickle

    stored = read_pickle(content)
    if model == "least_margin":
        return _least_margin_numbers(stored[model].model)
    return _classifier_numbers(stored)


def _classifier_numbers(fitted: Any) -> "Numbers":
    from lane_departure.stored.fitted_numbers import model_numbers, preparation_numbers

    steps = dict(fitted.pipeline.steps)
    _give_public_names(steps)
    preparation = preparation_numbers(fitted.pipeline)
    seen = getattr(fitted, "seen", None)
    if seen:
        spans = {name: [s.least, s.low, s.high, s.most] for name, s in seen.spans.items()}
    else:
        spans = _spans_of_format_1(fitted.features, preparation["scaling"])
    return {
        "recipe": {key: getattr(fitted.recipe, key) for key in fitted.recipe.state},
        "features": fitted.features,
        "preparation": preparation,
        "model": model_numbers(steps["model"]) or _neighbour_numbers(steps["model"]),
        "calibration": [fitted.calibration.slope, fitted.calibration.intercept],
        "spans": spans,
        "categories": seen.categories if seen else {},
        "kind_names": getattr(fitted, "kind_names", []),
        "scikit_learn": fitted.pipeline._sklearn_version,
    }


def _give_public_names(steps: dict[str, Any]) -> None:
    """Supplies the attributes that scikit-learn's live objects work out when asked."""
    model = steps["model"]
    for estimator in (model, *getattr(model, "estimators_", [])):
        if tree := getattr(estimator, "tree_", None):
            tree.children_left = tree.nodes["left_child"]
            tree.children_right = tree.nodes["right_child"]
            tree.feature = tree.nodes["feature"]
            tree.threshold = tree.nodes["threshold"]
            tree.value = tree.values
    for name, encoder, _ in steps["encode"].transformers_ if "encode" in steps else ():
        if name == "categories":
            pairs = zip(encoder.categories_, encoder._infrequent_indices, strict=True)
            rare = [None if places is None else known[places] for known, places in pairs]
            encoder.infrequent_categories_ = rare


def _neighbour_numbers(model: Any) -> "Numbers":
    names = ("n_neighbors", "algorithm", "weights", "metric")
    return {
        "kind": "rows",
        "values": model._fit_X,
        "targets": model.classes_[model._y],
        "parameters": {name: getattr(model, name) for name in names},
    }


def _spans_of_format_1(features: list[str], scaling: "Numbers") -> dict[str, list[float]]:
    """Such a model knows its training rows only by their means and deviations."""
    return {
        name: [mean + times * deviation for times in (-6, -2.5, 2.5, 6)]
        for name, mean, deviation in zip(features, scaling["mean"], scaling["scale"], strict=True)
    }


def _least_margin_numbers(model: Any) -> "Numbers":
    from lane_departure.stored.fitted_numbers import boosting_numbers

    if hasattr(model, "trees"):
        return {"features": model.features, "boosting": boosting_numbers(model.trees)}
    features, centre = _series(model.centre)
    _, spread = _series(model.spread)
    return {"features": features, "centre": centre, "spread": spread, "networks": model.networks}


def _series(series: Any) -> tuple[list[str], Any]:
    """Returns the names and the values of a pandas Series whose index is Arrow's text."""
    import numpy as np

    (index,), (values,), *_ = series._mgr.state
    _, count, _, first, buffers, *_ = index.arguments[1]["data"]._pa_array.arguments[0]
    ends, text = (buffer.arguments[0].arguments[0] for buffer in buffers[1:])
    bounds = np.frombuffer(ends, "<i8")[first:]
    return [text[bounds[n] : bounds[n + 1]].decode() for n in range(count)], values
