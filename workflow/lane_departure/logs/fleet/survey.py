"""The logs as a whole: whether they make sense, their excursions, and the fate of every row."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Columns, Tables, stacked
from lane_departure.core.contracts import CONTRACTS, ROW_STATUSES
from lane_departure.core.errors import InputError
from lane_departure.logs.drives.preparation import Drive, prepare_drive
from lane_departure.logs.drives.reference import camera_against, camera_figures
from lane_departure.logs.fleet.copies import digest, fingerprints, is_copied, mark_copies
from lane_departure.logs.fleet.drive_statistics import drive_statistics
from lane_departure.logs.fleet.plausibility import check_logs, require_turn_signals
from lane_departure.logs.recordings.files import LogFile
from lane_departure.logs.recordings.mapping import QUANTITIES, lacking, near_names
from lane_departure.logs.recordings.mapping_evidence import check_findings
from lane_departure.logs.recordings.reading import Reader, drives_in
from lane_departure.logs.recordings.side_tables import (
    Annotations,
    Mark,
    read_annotations,
    with_vehicles,
)
from lane_departure.logs.recordings.starts import on_one_clock
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.units import WARNING

# When no row is left, the commonest fate picks the advice.
_REMEDIES = {
    **dict.fromkeys(("no_time", "repeated_time"), "time"),
    **dict.fromkeys(("line_lost", "frozen", "lane_width", "coarse", "jump"), "lines"),
    **dict.fromkeys(("no_speed", "slow"), "speed"),
    **{fate: fate for fate in ("low_confidence", "over_line", "signalled", "skipped")},
}
_FLAGS = ["counted", "in_doubt", "signalled", "departure"]


def read_and_survey(
    logs: list[LogFile], side_files: dict[str, str], settings: DriveSettings, own_list: bool = True
) -> tuple[pd.DataFrame, Tables]:
    """All in memory: the samples, indexed by line, and the tables of `check_and_summarise_logs`.

    Unless the list of lane changes is these logs' own, it may name drives that they lack.
    """
    reader = Reader(settings, side_files, streamed=False)
    samples = pd.concat(reader.samples(logs)).drop(columns="file")
    samples = on_one_clock(with_vehicles(samples, settings, side_files))
    notes = read_annotations(settings, side_files)
    surveyed = survey_drives(samples.reset_index(drop=True), settings, notes) | reader.counts()
    parts = {name: [table] for name, table in surveyed.items()}
    return samples, check_and_summarise_logs(parts, settings, notes if own_list else Annotations())


def survey_drives(samples: pd.DataFrame, settings: DriveSettings, notes: Annotations) -> Tables:
    """A row about each of the `drives`; their `excursions` and `fingerprints`, and the `marks`."""
    drives = []
    excursions = {}
    prints = {}
    marks = {}
    for name, vehicle, logged in drives_in(samples):
        drive = prepare_drive(name, logged, settings, *notes.of(name))
        camera = drive.camera
        marks[name] = drive.reviewed
        excursions[name] = drive.excursions
        prints[name] = fingerprints(camera.samples)
        unmatched = len(notes.changes.get(name, ())) - drive.excursions["listed"].sum()
        drives.append(
            _described(name, vehicle, logged, drive)
            | drive_statistics(camera.samples, camera.track, camera.update_interval, settings)
            | camera_against(drive.reference, camera)
            | {"lane_changes_unmatched": unmatched}
        )
    return {
        "drives": pd.DataFrame(drives),
        "excursions": stacked(excursions, "drive"),
        "fingerprints": stacked(prints, "drive"),
        "marks": stacked(marks, "drive"),
    }


def _described(name: str, vehicle: str, logged: Columns, drive: Drive) -> dict[str, object]:
    time = drive.camera.samples["time"]
    counts = np.bincount(drive.fates, minlength=len(ROW_STATUSES))
    named_vehicle = vehicle if logged["has_vehicle"][0] else ""
    return {
        "drive": name,
        "vehicle": vehicle,
        "digest": digest(name, vehicle, logged),
        "named_as": f"{named_vehicle}/" if logged["named_in_log"][0] else "",
        "start": np.fmin.reduce(time),
        "end": np.fmax.reduce(time),
        "departures": drive.excursions["departure"].sum(),
        **{flag: logged[flag].any() for flag in ("has_signal", "unit_unstated")},
        **{f"rows_{fate}": count for fate, count in zip(ROW_STATUSES, counts, strict=True)},
    }


def check_and_summarise_logs(
    parts: Mapping[str, Sequence[pd.DataFrame]], settings: DriveSettings, notes: Annotations
) -> Tables:
    """`parts` holds each batch's `columns`, `lines` and `findings`, and each shard's survey."""
    columns = _joined(parts["columns"]).groupby(["quantity", "column"], sort=False).sum()
    columns = columns.reset_index()
    _require_columns(columns, settings)
    check_findings(_joined(parts["findings"]))
    drives = mark_copies(_joined(parts["drives"]), _joined(parts["fingerprints"]))
    is_copy = drives["copy_of"] != ""
    fates = [f"rows_{fate}" for fate in ROW_STATUSES]
    drives.loc[is_copy, fates] = 0
    drives["rows_copy"] = drives["rows"] * is_copy
    known = list(drives["drive"][:5])
    for name in sorted(notes.review.keys() - set(drives["drive"])):
        line = notes.review[name][0].line
        raise InputError("drives.error.review_drive", line=line, drive=name, known=known)
    for setting, named in (("lane_changes", notes.changes), ("skip_drives", settings.skip_drives)):
        if unknown := sorted(set(named) - set(drives["drive"])):
            raise InputError(
                "drives.error.not_logged", setting=setting, drives=unknown, known=known
            )
    kept = drives[~is_copy & (drives["rows_skipped"] == 0)]
    check_logs(kept, settings)
    require_turn_signals(kept, settings)
    rows = drives[fates].sum().set_axis(ROW_STATUSES)
    if not rows["used"] and not kept["reference_seconds"].any():
        causes = rows.drop(["other_signal", "copy"])
        key = f"drives.error.nothing_usable.{_REMEDIES.get(str(causes.idxmax()), 'too_short')}"
        raise InputError(key, share=causes.max() / causes.sum())
    for lines in parts["lines"]:
        rows[lines["fate"]] += lines["rows"].to_numpy(dtype=int)

    excursions = _listed(_joined(parts["excursions"]), drives)
    crossings = excursions[excursions["counted"] == 1].reset_index(drop=True)
    places = {quantity: place for place, quantity in enumerate(QUANTITIES)} | {"ignored": 99}
    return {
        "excursions": excursions,
        "crossings": crossings[CONTRACTS["crossings"].names()],
        "log_rows": pd.DataFrame({"fate": ROW_STATUSES, "rows": rows, "share": rows / rows.sum()}),
        "log_columns": columns.sort_values(
            "quantity", key=lambda names: names.map(places).fillna(98), kind="stable"
        ),
        "log_summary": pd.DataFrame([_summary(kept, settings)]),
        "log_drives": drives.assign(**_camera(drives))[CONTRACTS["log_drives"].names()],
        "reviewed": _marks(_joined(parts["marks"]), notes),
    }


def _camera(sums: pd.DataFrame) -> Columns:
    return camera_figures({name: sums[name].to_numpy() for name in sums.columns})


def _marks(applied: pd.DataFrame, notes: Annotations) -> pd.DataFrame:
    """With those for skipped drives, which do nothing."""
    lines = [(drive, *mark) for drive, marks in notes.review.items() for mark in marks]
    table = pd.DataFrame(lines, columns=["drive", *Mark._fields]).set_index("line")
    done = applied.reindex(columns=["line", "excursion_time", "found_as", "changed"])
    table = table.join(done.set_index("line")).sort_index().reset_index()
    flags = {name: table[name].eq(True).astype(int) for name in ("added", "changed")}
    table = table.assign(found_as=table["found_as"].astype(object).fillna("skipped"), **flags)
    return table[CONTRACTS["reviewed"].names()].round(3)


def _require_columns(columns: pd.DataFrame, settings: DriveSettings) -> None:
    if absent := lacking(set(columns["quantity"])):
        raise InputError("drives.error.parts_lack", absent=absent)
    for kind in settings.log_format.kinds:  # Drives may log different systems, but one must.
        for name, sources in kind.warnings.items():
            if WARNING + name not in set(columns["quantity"]):
                wanted = str(sources[0].column)
                known = list(columns["column"])
                near = near_names(wanted, known) or known
                raise InputError("drives.error.no_system", name=name, column=wanted, near=near)


def _listed(excursions: pd.DataFrame, drives: pd.DataFrame) -> pd.DataFrame:
    names = CONTRACTS["excursions"].names()
    table = excursions.reindex(columns=names).sort_values(["drive", "time"], ignore_index=True)
    table["vehicle"] = table["drive"].map(drives.set_index("drive")["vehicle"])
    if (copied := is_copied(table, drives)).any():
        table.loc[copied, ["counted", "in_doubt", "departure"]] = False
        table.loc[copied, "reason"] = "copy"
    return table.astype(dict.fromkeys(_FLAGS, int)).round(3)


def _summary(drives: pd.DataFrame, settings: DriveSettings) -> dict[str, object]:
    totals = drives.sum(numeric_only=True).to_frame().T.astype(float)
    return {
        "drives": len(drives),
        "vehicles": drives["vehicle"].nunique(),
        "hours": drives["seconds"].sum() / 3600,
        "update_interval": drives["update_interval"].median(),
        "speed": drives["speed"][drives["rows_used"] + drives["reference_seconds"] > 0].median(),
        "drives_with_signal": (drives["signal_on"] + drives["signal_off"] > 0).sum(),
        "lane_changes_unmatched": drives["lane_changes_unmatched"].sum(),
        **settings.model_dump(include={"horizon", "vehicle_width", "line_offset", "signalled"}),
        **{name: value[0] for name, value in _camera(totals).items()},
        "camera_lag": drives["camera_lag"].dropna().median(),
    }


def _joined(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    # An empty table has no types, and would turn those of the others into objects.
    filled = [table for table in tables if not table.empty]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()
