"""Surveys the logs as a whole: whether they make sense, their excursions, and every row's fate."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Columns, Tables, stacked
from lane_departure.core.contracts import CONTRACTS, ROW_STATUSES
from lane_departure.core.errors import InputError
from lane_departure.logs.drives.camera_accuracy import camera_figures, compare_with_reference
from lane_departure.logs.drives.preparation import Drive, prepare_drive
from lane_departure.logs.drives.vehicle_width import width_of_drive, with_own_width
from lane_departure.logs.fleet.assumptions import judged_drives
from lane_departure.logs.fleet.copies import digest, fingerprints, is_copied, mark_copies
from lane_departure.logs.fleet.drive_statistics import drive_statistics
from lane_departure.logs.fleet.plausibility import (
    check_logs,
    is_speed_borne_out,
    require_turn_signals,
)
from lane_departure.logs.recordings.files import LogFile
from lane_departure.logs.recordings.mapping import QUANTITIES, missing_quantities, near_names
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
from lane_departure.logs.units import SECONDS_PER_HOUR, WARNING_PREFIX

# When no row is left, the commonest fate picks the advice. Any other fate picks "too_short".
_ADVICE_BY_FATE = {
    "no_time": "time",
    "repeated_time": "time",
    "line_lost": "lines",
    "frozen": "lines",
    "lane_width": "lines",
    "coarse": "lines",
    "jump": "lines",
    "no_speed": "speed",
    "slow": "speed",
    "low_confidence": "low_confidence",
    "over_line": "over_line",
    "signalled": "signalled",
    "skipped": "skipped",
}
_FATE_COLUMNS = [f"rows_{fate}" for fate in ROW_STATUSES]
_EXCURSION_FLAGS = ["counted", "in_doubt", "signalled", "departure"]
_DRIVES_QUOTED = 5  # as examples, when a setting names a drive that the logs lack
_DECIMALS = 3


def read_and_survey(
    logs: list[LogFile], side_files: dict[str, str], settings: DriveSettings, own_list: bool = True
) -> tuple[pd.DataFrame, Tables]:
    """Return the logs' rows, indexed by line, and the tables of `check_and_summarise_logs`.

    This does in memory what the workflow spreads over several jobs.

    Args:
        logs: The files to read.
        side_files: The path of each other file that the settings name, such as the review.
        settings: They say how to read and clean the logs.
        own_list: Whether the list of lane changes was made for these logs. If not, it may name
            drives that they lack.
    """
    reader = Reader(settings, side_files, streamed=False)
    samples = pd.concat(reader.samples(logs)).drop(columns="file")
    samples = on_one_clock(with_vehicles(samples, settings, side_files))
    notes = read_annotations(settings, side_files)
    surveyed = survey_drives(samples.reset_index(drop=True), settings, notes) | reader.counts()
    parts = {name: [table] for name, table in surveyed.items()}
    notes_to_check = notes if own_list else Annotations()
    return samples, check_and_summarise_logs(parts, settings, notes_to_check)


def survey_drives(samples: pd.DataFrame, settings: DriveSettings, notes: Annotations) -> Tables:
    """Return the tables `drives`, `excursions`, `fingerprints` and `marks` of some drives.

    `samples` holds all the rows of those drives as they were read, each with its `drive` and
    `vehicle`. In the result, `drives` has a row of statistics for each drive, and `marks` a row for
    each line of the review that was applied.
    """
    drive_rows = []
    excursions = {}
    prints = {}
    marks = {}
    for name, vehicle, logged in drives_in(samples):
        changes, review = notes.of(name)
        drive = prepare_drive(name, logged, settings, changes, review)
        camera = drive.camera
        width = width_of_drive(name, logged, settings)
        own_settings = with_own_width(name, logged, settings)
        marks[name] = drive.applied_marks
        excursions[name] = drive.excursions
        prints[name] = fingerprints(camera.samples)
        changes_listed = 0 if changes is None else len(changes)
        changes_matched = drive.excursions["listed"].sum()
        drive_rows.append(
            _describe_drive(name, vehicle, logged, drive)
            | drive_statistics(camera.samples, camera.tracked, camera.update_interval, own_settings)
            | {"vehicle_width": width.metres, "vehicle_width_from": width.source}
            | compare_with_reference(camera, drive.reference)
            | {"lane_changes_unmatched": changes_listed - changes_matched}
        )
    return {
        "drives": pd.DataFrame(drive_rows),
        "excursions": stacked(excursions, "drive"),
        "fingerprints": stacked(prints, "drive"),
        "marks": stacked(marks, "drive"),
    }


def _describe_drive(name: str, vehicle: str, logged: Columns, drive: Drive) -> dict[str, object]:
    """Return what identifies a drive, its time span, and how many of its rows had each fate.

    `named_as` is "" unless the log itself names the drive. It is then alike for one vehicle's
    drives.
    """
    time = drive.camera.samples["time"]
    fate_counts = np.bincount(drive.fates, minlength=len(ROW_STATUSES))
    stated_vehicle = vehicle if logged["has_vehicle"][0] else ""
    return {
        "drive": name,
        "vehicle": vehicle,
        "digest": digest(name, vehicle, logged),
        "named_as": f"{stated_vehicle}/" if logged["named_in_log"][0] else "",
        # Unlike `nanmin` and `nanmax`, these give no warning if every time is NaN.
        "start": np.fmin.reduce(time),
        "end": np.fmax.reduce(time),
        "departures": drive.excursions["departure"].sum(),
        "has_signal": logged["has_signal"].any(),
        "unit_unstated": logged["unit_unstated"].any(),
        **dict(zip(_FATE_COLUMNS, fate_counts, strict=True)),
    }


def check_and_summarise_logs(
    parts: Mapping[str, Sequence[pd.DataFrame]], settings: DriveSettings, notes: Annotations
) -> Tables:
    """Return the tables of the target `crossings`, or raise `InputError` if the logs make no sense.

    `parts` holds each table in pieces, one from each job: `columns`, `lines` and `findings` from
    reading the files, and the tables of `survey_drives`.
    """
    columns = _join(parts["columns"]).groupby(["quantity", "column"], sort=False).sum()
    columns = columns.reset_index()
    _require_columns(columns, settings)
    check_findings(_join(parts["findings"]))

    drives = mark_copies(_join(parts["drives"]), _join(parts["fingerprints"]))
    # All the rows of a copied drive have the fate `copy`, whatever the cleaning made of them.
    is_copy = drives["copy_of"] != ""
    drives.loc[is_copy, _FATE_COLUMNS] = 0
    drives["rows_copy"] = drives["rows"].where(is_copy, 0)
    _require_named_drives(list(drives["drive"]), settings, notes)

    drives["speed_unit_from"] = _speed_unit_sources(drives, settings)
    kept = judged_drives(drives)
    check_logs(kept, settings)
    require_turn_signals(kept, settings)
    rows_by_fate = drives[_FATE_COLUMNS].sum().set_axis(ROW_STATUSES)
    if not rows_by_fate["used"] and not kept["reference_seconds"].any():
        raise _nothing_usable(rows_by_fate)
    for lines in parts["lines"]:  # These lines of the files never became rows of a drive.
        rows_by_fate[lines["fate"]] += lines["rows"].to_numpy(dtype=int)

    excursions = _excursion_table(_join(parts["excursions"]), drives)
    crossings = excursions[excursions["counted"] == 1].reset_index(drop=True)
    shares = rows_by_fate / rows_by_fate.sum()
    return {
        "excursions": excursions,
        "crossings": crossings[CONTRACTS["crossings"].names()],
        "log_rows": pd.DataFrame({"fate": ROW_STATUSES, "rows": rows_by_fate, "share": shares}),
        "log_columns": columns.sort_values("quantity", key=_quantity_ranks, kind="stable"),
        "log_summary": pd.DataFrame([_summary(kept, settings)]),
        "log_drives": drives.assign(**_camera_figures(drives))[CONTRACTS["log_drives"].names()],
        "reviewed": _review_table(_join(parts["marks"]), notes),
    }


def _speed_unit_sources(drives: pd.DataFrame, settings: DriveSettings) -> np.ndarray:
    """Return for each drive whether its speed's unit is `stated`, `borne_out` or `assumed`."""
    is_stated = ~drives["unit_unstated"].astype(bool) | (settings.simulate is not None)
    return np.select([is_stated, is_speed_borne_out(drives)], ["stated", "borne_out"], "assumed")


def _require_columns(columns: pd.DataFrame, settings: DriveSettings) -> None:
    """Raise `InputError` if no file has a needed quantity, or a system that the settings map."""
    quantities = set(columns["quantity"])
    absent = missing_quantities(quantities)
    if absent:
        raise InputError("drives.error.parts_lack", absent=absent)
    # Drives may log different systems, but some drive must log each.
    for kind in settings.log_format.kinds:
        for name, sources in kind.warnings.items():
            if WARNING_PREFIX + name not in quantities:
                wanted = str(sources[0].column)
                known = list(columns["column"])
                near = near_names(wanted, known) or known
                raise InputError("drives.error.no_system", name=name, column=wanted, near=near)


def _require_named_drives(drives: list[str], settings: DriveSettings, notes: Annotations) -> None:
    """Raise `InputError` if the review, `lane_changes` or `skip_drives` names an unknown drive."""
    examples = drives[:_DRIVES_QUOTED]
    unknown_in_review = set(notes.review) - set(drives)
    if unknown_in_review:
        name = min(unknown_in_review)
        line = notes.review[name][0].line
        raise InputError("drives.error.review_drive", line=line, drive=name, known=examples)
    for setting, named in (("lane_changes", notes.changes), ("skip_drives", settings.skip_drives)):
        unknown = sorted(set(named) - set(drives))
        if unknown:
            raise InputError(
                "drives.error.not_logged", setting=setting, drives=unknown, known=examples
            )


def _nothing_usable(rows_by_fate: "pd.Series[int]") -> InputError:
    """Return the error for logs without a usable row, with advice on the commonest cause."""
    causes = rows_by_fate.drop(["other_signal", "copy"])
    advice = _ADVICE_BY_FATE.get(str(causes.idxmax()), "too_short")
    return InputError(f"drives.error.nothing_usable.{advice}", share=causes.max() / causes.sum())


def _excursion_table(excursions: pd.DataFrame, drives: pd.DataFrame) -> pd.DataFrame:
    """Return the published table of excursions, in which those of copied driving do not count."""
    names = CONTRACTS["excursions"].names()
    table = excursions.reindex(columns=names).sort_values(["drive", "time"], ignore_index=True)
    table["vehicle"] = table["drive"].map(drives.set_index("drive")["vehicle"])
    copied = is_copied(table, drives)
    if copied.any():
        table.loc[copied, ["counted", "in_doubt", "departure"]] = False
        table.loc[copied, "reason"] = "copy"
    return table.astype(dict.fromkeys(_EXCURSION_FLAGS, int)).round(_DECIMALS)


def _quantity_ranks(quantities: "pd.Series[str]") -> "pd.Series[int]":
    """Return sort keys that put QUANTITIES first, then the logged warnings, then `ignored`."""
    ranks = {quantity: rank for rank, quantity in enumerate(QUANTITIES)}
    rank_of_others = len(QUANTITIES)
    ranks["ignored"] = rank_of_others + 1
    return quantities.map(ranks).fillna(rank_of_others)


def _summary(drives: pd.DataFrame, settings: DriveSettings) -> dict[str, object]:
    """Return the one row of `log_summary`, from the drives that are neither copied nor skipped."""
    totals = drives.sum(numeric_only=True).to_frame().T.astype(float)
    was_tracked = drives["rows_used"] + drives["reference_seconds"] > 0
    has_signal_readings = drives["signal_on"] + drives["signal_off"] > 0
    return {
        "drives": len(drives),
        "vehicles": drives["vehicle"].nunique(),
        "hours": drives["seconds"].sum() / SECONDS_PER_HOUR,
        "update_interval": drives["update_interval"].median(),
        "speed": drives["speed"][was_tracked].median(),
        "drives_with_signal": has_signal_readings.sum(),
        "lane_changes_unmatched": drives["lane_changes_unmatched"].sum(),
        "horizon": settings.horizon,
        "vehicle_width": drives["vehicle_width"].median(),
        "line_offset": settings.line_offset,
        "signalled": settings.signalled,
        **{name: values[0] for name, values in _camera_figures(totals).items()},
        "camera_lag": drives["camera_lag"].dropna().median(),
    }


def _camera_figures(statistics: pd.DataFrame) -> Columns:
    return camera_figures({name: statistics[name].to_numpy() for name in statistics.columns})


def _review_table(applied_marks: pd.DataFrame, notes: Annotations) -> pd.DataFrame:
    """Return each line of the review with what it did. A line for a skipped drive does nothing."""
    lines = []
    for drive, marks in notes.review.items():
        lines += [(drive, *mark) for mark in marks]
    table = pd.DataFrame(lines, columns=["drive", *Mark._fields]).set_index("line")
    effects = applied_marks.reindex(columns=["line", "excursion_time", "found_as", "changed"])
    table = table.join(effects.set_index("line")).sort_index().reset_index()
    # The join leaves NaN in the lines that were not applied, and `eq(True)` reads that as no.
    table = table.assign(
        found_as=table["found_as"].astype(object).fillna("skipped"),
        added=table["added"].eq(True).astype(int),
        changed=table["changed"].eq(True).astype(int),
    )
    return table[CONTRACTS["reviewed"].names()].round(_DECIMALS)


def _join(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return the rows of all the tables as one."""
    # An empty table has no types, and would turn those of the others into objects.
    filled = [table for table in tables if not table.empty]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()
