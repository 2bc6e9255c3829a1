"""Tables beside the logs: which vehicle made each drive, and when a crossing was intended."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.inputs.reader import read_sheet
from lane_departure.logs.recordings.conversion import identifiers, seconds
from lane_departure.logs.recordings.files import LIST_OF
from lane_departure.logs.recordings.mapping import find_column, stated_unit
from lane_departure.logs.settings import DriveSettings, LaneChanges, VehicleTable
from lane_departure.logs.units import UNITS


def vehicles_of(drives: "pd.Series[str]", path: Path, table: VehicleTable) -> "pd.Series[str]":
    """Guessing one could put a vehicle on both sides of the split."""
    sheet = read_sheet(path, table.read)
    pairs = (
        pd.DataFrame(
            {
                name: identifiers(sheet, find_column(sheet, column, f"vehicle_table.{name}"))
                for name, column in (("drive", table.drive), ("vehicle", table.vehicle))
            }
        )
        .astype("str")
        .drop_duplicates()
    )
    if twice := sorted(set(pairs["drive"][pairs["drive"].duplicated()])):
        raise InputError("drives.error.two_vehicles", file=sheet.file, drives=twice)
    if unknown := sorted(set(drives.unique()) - set(pairs["drive"])):
        raise InputError("drives.error.unknown_drives", file=sheet.file, drives=unknown)
    return drives.map(pairs.set_index("drive")["vehicle"])


def listed_changes(settings: DriveSettings, side_files: dict[str, str]) -> dict[str, Floats]:
    """The times in `lane_changes`, by drive."""
    if (table := settings.lane_changes) is None:
        return {}
    found: dict[str, Floats] = {}
    for name, path in side_files.items():
        if name == table.file or name.startswith(LIST_OF):
            for drive, times in _changes_in(Path(path), table, name):
                found[drive] = np.append(found.get(drive, []), times)
    return found


def _changes_in(path: Path, table: LaneChanges, name: str) -> Iterator[tuple[str, Floats]]:
    try:
        sheet = read_sheet(path, table.read)
    except InputError as error:
        if error.key != "error.empty_file":
            raise
        return  # There was no lane change.
    column = find_column(sheet, table.time[0].column, "lane_changes.time")
    unit = table.time[0].unit or stated_unit(sheet, column)
    update = {"column": column, "unit": unit if unit in UNITS["time"] else None}
    times, _ = seconds(sheet, [table.time[0].model_copy(update=update)])
    sheet.refuse(column, pd.isna(times), "drives.error.not_a_time")
    if name.startswith(LIST_OF) and table.drive == "drive" and not sheet.has("drive"):
        yield name.removeprefix(LIST_OF), times
        return
    drives = identifiers(sheet, find_column(sheet, table.drive, "lane_changes.drive"))
    yield from ((str(drive), times[drives == drive]) for drive in drives.unique())
