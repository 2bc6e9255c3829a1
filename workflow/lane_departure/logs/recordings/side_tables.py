"""Tables beside the logs: which vehicle made each drive, which crossings were intended, and
the review."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.core.schema import ReadOptions
from lane_departure.inputs.reader import read_sheet
from lane_departure.inputs.sheet import Sheet
from lane_departure.logs.recordings.conversion import identifiers, seconds
from lane_departure.logs.recordings.files import LIST_OF
from lane_departure.logs.recordings.mapping import find_column, stated_unit
from lane_departure.logs.settings import DriveSettings, LaneChanges, Source
from lane_departure.logs.sides import SIDES, side_named
from lane_departure.logs.units import UNITS

VERDICTS = ("departure", "intended", "tracker_error")


class Mark(NamedTuple):
    """One line of the review."""

    line: int
    time: float
    side: str
    verdict: str
    added: bool = False
    """The reviewer knows that no excursion was found there."""


@dataclass(frozen=True)
class Annotations:
    """What people have noted about the drives, by drive."""

    changes: dict[str, Floats] = field(default_factory=dict)
    review: dict[str, list[Mark]] = field(default_factory=dict)

    def of(self, drive: str) -> tuple[Floats | None, list[Mark]]:
        return self.changes.get(drive), self.review.get(drive, [])


def read_annotations(settings: DriveSettings, side_files: dict[str, str]) -> Annotations:
    review = read_review(Path(side_files[settings.review])) if settings.review else {}
    return Annotations(_listed_changes(settings, side_files), review)


def with_vehicles(
    samples: pd.DataFrame, settings: DriveSettings, side_files: dict[str, str]
) -> pd.DataFrame:
    """By `vehicle_table`, if it is set. Guessing one could put it on both sides of the split."""
    if (table := settings.vehicle_table) is None or samples.empty:
        return samples
    sheet = read_sheet(Path(side_files[table.file]), table.read)
    which, drives = pd.factorize(samples["drive"])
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
    if unknown := sorted(set(drives) - set(pairs["drive"])):
        raise InputError("drives.error.unknown_drives", file=sheet.file, drives=unknown)
    vehicles = pairs.set_index("drive")["vehicle"][list(drives)]
    return samples.assign(vehicle=pd.Categorical(vehicles).take(which))


def read_review(path: Path) -> dict[str, list[Mark]]:
    if (sheet := _sheet_or_none(path, ReadOptions(header=True))) is None:
        return {}
    drive, time, side, verdict = (
        find_column(sheet, name, "review") for name in ("drive", "time", "side", "verdict")
    )
    times, _ = seconds(sheet, [Source(column=time)])
    sheet.refuse(time, ~np.isfinite(times), "drives.error.not_a_time")
    sides = sheet.text(side).map(side_named).map({bit: name for name, bit in SIDES.items()})
    sheet.refuse(side, sides.isna().to_numpy(), "drives.error.review_side")
    verdicts = sheet.text(verdict).str.lower().str.replace(r"[ -]", "_", regex=True)
    sheet.refuse(verdict, ~verdicts.isin(VERDICTS).to_numpy(), "drives.error.review_verdict")
    added = np.zeros(len(times), dtype=bool)
    if sheet.has("added"):
        added = sheet.numbers(sheet.find("added", "review"), []) == 1
    # The page puts an apostrophe before a name that a spreadsheet would run as a formula.
    names = identifiers(sheet, drive).astype("str").str.replace(r"^'(?=[=+@'-])", "", regex=True)
    marks: dict[str, list[Mark]] = {}
    for name, *mark in zip(names, sheet.cells.index, times, sides, verdicts, added, strict=True):
        marks.setdefault(name, []).append(Mark(*mark))
    return marks


def _sheet_or_none(path: Path, options: ReadOptions) -> Sheet | None:
    """A list may well be empty."""
    try:
        return read_sheet(path, options)
    except InputError as error:
        if error.key != "error.empty_file":
            raise
        return None


def _listed_changes(settings: DriveSettings, side_files: dict[str, str]) -> dict[str, Floats]:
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
    if (sheet := _sheet_or_none(path, table.read)) is None:
        return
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
