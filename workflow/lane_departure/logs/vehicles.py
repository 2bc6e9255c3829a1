"""Say which vehicle made each drive."""

from pathlib import Path

import pandas as pd

from lane_departure.core.errors import InputError
from lane_departure.inputs.reader import read_sheet
from lane_departure.logs.mapping import find_column, identifiers
from lane_departure.logs.settings import VehicleTable


def look_up_vehicles(drives: "pd.Series[str]", path: Path, table: VehicleTable) -> "pd.Series[str]":
    """Each drive's vehicle. Guessing one could put a vehicle on both sides of the split."""
    sheet = read_sheet(path, table.read)
    pairs = pd.DataFrame(
        {
            name: identifiers(sheet, find_column(sheet, column, f"vehicle_table.{name}"))
            for name, column in (("drive", table.drive), ("vehicle", table.vehicle))
        }
    ).drop_duplicates()
    if twice := sorted(set(pairs["drive"][pairs["drive"].duplicated()])):
        raise InputError("drives.error.two_vehicles", file=sheet.file, drives=twice)
    if unknown := sorted(set(drives.unique()) - set(pairs["drive"])):
        raise InputError("drives.error.unknown_drives", file=sheet.file, drives=unknown)
    return drives.map(pairs.set_index("drive")["vehicle"])


def with_unique_drives(samples: pd.DataFrame) -> pd.DataFrame:
    """Tell apart drives that share a name between vehicles; an unknown vehicle is its drive."""
    shared = samples.groupby("drive")["vehicle"].transform("nunique") > 1
    drive = samples["drive"].mask(shared, samples["vehicle"] + "/" + samples["drive"])
    return samples.assign(
        drive=drive, vehicle=samples["vehicle"].mask(samples["vehicle"] == "", drive)
    )
