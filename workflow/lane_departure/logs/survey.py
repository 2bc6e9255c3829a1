"""The logs as a whole: whether they make sense, their crossings, and the fate of every row."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Columns, Floats, Tables
from lane_departure.core.contracts import FATES
from lane_departure.core.errors import InputError
from lane_departure.core.wording.catalogue import Words
from lane_departure.logs.mapping import QUANTITIES, lacking
from lane_departure.logs.plausibility import check_logs, vital_signs
from lane_departure.logs.preparation import prepare_drive
from lane_departure.logs.reading import drives_in
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.signals import readings

# When no row is left, the commonest fate picks the advice.
_REMEDIES = {
    **dict.fromkeys(("no_time", "repeated_time"), "time"),
    **dict.fromkeys(("line_lost", "frozen", "lane_width", "coarse", "jump"), "lines"),
    **dict.fromkeys(("no_speed", "slow"), "speed"),
    **{fate: fate for fate in ("low_confidence", "over_line", "signalled")},
}
_CROSSING = ["drive", "vehicle", "time", "side", "signalled", "departure"]


def survey_drives(
    samples: pd.DataFrame, settings: DriveSettings, intended: Mapping[str, Floats]
) -> Tables:
    """A row about each of the `drives`, and their `crossings`."""
    drives, crossings = [], []
    for name, vehicle, logged in drives_in(samples):
        drive = prepare_drive(name, logged, settings, intended.get(name))
        counts = np.bincount(drive.fates, minlength=len(FATES))
        drives.append(
            {"drive": name, "vehicle": vehicle, "content": _content(name, vehicle, logged)}
            | vital_signs(drive.samples, drive.track, drive.update_interval, settings)
            | {f"rows_{fate}": count for fate, count in zip(FATES, counts, strict=True)}
        )
        columns = (drive.excursions[each].tolist() for each in ("counted", *_CROSSING[2:]))
        crossings += [
            (name, vehicle, *row) for counted, *row in zip(*columns, strict=True) if counted
        ]
    return {"drives": pd.DataFrame(drives), "crossings": pd.DataFrame(crossings, columns=_CROSSING)}


def _content(name: str, vehicle: str, logged: Columns) -> str:
    """The same for a copied file, whatever it is called."""
    own_name = name if logged["named_in_log"][0] else ""
    digest = hashlib.sha256(f"{own_name}/{vehicle if logged['has_vehicle'][0] else ''}".encode())
    for _, values in sorted(readings(logged).items()):
        digest.update(values[~np.isnan(values)].data)
    return digest.hexdigest()


def account(
    parts: Mapping[str, Sequence[pd.DataFrame]], settings: DriveSettings, intended: set[str]
) -> Tables:
    """`parts` holds each batch's `columns` and `lines`, and each shard's `drives` and `crossings`.

    `intended` names the drives in the table of lane changes.
    """
    columns = _joined(parts["columns"]).groupby(["quantity", "column"], sort=False).sum()
    columns = columns.reset_index()
    if absent := lacking(set(columns["quantity"])):
        raise InputError("drives.error.parts_lack", absent=absent)
    drives = _without_copies(_joined(parts["drives"]))
    if unknown := sorted(intended - set(drives["drive"])):
        raise InputError(
            "drives.error.unknown_lane_changes", drives=unknown, known=[*drives["drive"][:5]]
        )
    originals = drives[drives["copy_of"] == ""]
    check_logs(originals, settings)
    rows = pd.Series({fate: drives[f"rows_{fate}"].sum() for fate in FATES})
    if not rows["used"]:
        own = rows.drop(["other_signal", "copy"])
        key = f"drives.error.nothing_usable.{_REMEDIES.get(str(own.idxmax()), 'too_short')}"
        raise InputError(key, share=own.max() / own.sum())
    for lines in parts["lines"]:
        rows[lines["fate"]] += lines["rows"].to_numpy(dtype=int)

    crossings = _joined(parts["crossings"]).reindex(columns=_CROSSING)
    crossings = crossings[crossings["drive"].isin(originals["drive"])]
    places = {quantity: place for place, quantity in enumerate(QUANTITIES)} | {"ignored": 99}
    described = ["drive", "vehicle", "copy_of", "rows", "seconds", "update_interval", "speed"]
    return {
        "crossings": crossings.sort_values(["drive", "time"], ignore_index=True)
        .astype({"time": float, "signalled": int, "departure": int})
        .round({"time": 3}),
        "log_rows": pd.DataFrame({"fate": FATES, "rows": rows, "share": rows / rows.sum()}),
        "log_columns": columns.sort_values(
            "quantity", key=lambda names: names.map(places).fillna(98), kind="stable"
        ),
        "log_summary": pd.DataFrame([_summary(originals, settings)]),
        "log_drives": drives[[*described, *(f"rows_{fate}" for fate in FATES[2:])]],
    }


def what_the_logs_hold(tables: Tables, words: Words) -> list[str]:
    """For the terminal."""
    logs, crossings, columns = (
        tables["log_summary"].iloc[0],
        tables["crossings"],
        tables["log_columns"],
    )
    ignored = list(columns["column"][columns["quantity"] == "ignored"])
    copies = int((tables["log_drives"]["copy_of"] != "").sum())
    counts = {"crossings": len(crossings), "departures": crossings["departure"].sum()}
    sizes = {name: logs[name] for name in ("drives", "vehicles", "hours")}
    lines = [
        words("drives.run.logs", speed=3.6 * logs["speed"], **sizes, **counts),
        ignored and words("drives.text.ignored", columns=words.series(ignored, 6)),
        logs["files_passed_over"]
        and words("drives.text.passed_over", count=logs["files_passed_over"]),
        copies and words("drives.text.copies", count=copies),
    ]
    return [line for line in lines if line]


def _without_copies(drives: pd.DataFrame) -> pd.DataFrame:
    """Of drives with the same content, the one with the shortest name is the original."""
    drives = drives.sort_values("drive", ignore_index=True)
    by_length = drives.sort_values("drive", key=lambda names: names.str.len(), kind="stable")
    original = by_length.groupby("content")["drive"].transform("first").sort_index()
    is_copy = original != drives["drive"]
    drives.loc[is_copy, [f"rows_{fate}" for fate in FATES]] = 0
    return drives.assign(copy_of=original.where(is_copy, ""), rows_copy=drives["rows"] * is_copy)


def _summary(drives: pd.DataFrame, settings: DriveSettings) -> dict[str, object]:
    return {
        "drives": len(drives),
        "vehicles": drives["vehicle"].nunique(),
        "hours": drives["seconds"].sum() / 3600,
        "update_interval": drives["update_interval"].median(),
        "speed": drives["speed"][drives["rows_used"] > 0].median(),
        "horizon": settings.horizon,
        "vehicle_width": settings.vehicle_width,
        "signalled": settings.signalled,
    }


def _joined(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    # An empty table has no types, and would turn those of the others into objects.
    filled = [table for table in tables if not table.empty]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()
