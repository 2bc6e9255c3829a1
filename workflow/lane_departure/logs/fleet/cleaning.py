"""Cleans some drives, each of them once, and keeps all that any later step needs of them."""

from collections import defaultdict
from collections.abc import Mapping

import pandas as pd

from lane_departure.core.arrays import Columns, Tables, joined, stacked
from lane_departure.logs.drives.preparation import prepare_drive
from lane_departure.logs.fleet.drive_survey import DriveSurvey
from lane_departure.logs.fleet.drive_tables import DriveTableWriter
from lane_departure.logs.fleet.frame_features import with_features
from lane_departure.logs.fleet.frames import Labeller
from lane_departure.logs.recordings.reading import drives_in
from lane_departure.logs.recordings.side_tables import Annotations
from lane_departure.logs.settings import DriveSettings


def clean_drives(
    samples: pd.DataFrame,
    settings: DriveSettings,
    notes: Annotations,
    writers: Mapping[str, DriveTableWriter] | None = None,
) -> Tables:
    """Return the tables of `DriveSurvey` and `Labeller`, each with the column `drive`.

    Args:
        samples: All the rows of some drives as they were read, each with its `drive` and `vehicle`.
        settings: They say what is believed, and what counts as a departure.
        notes: The drives' listed lane changes, and their review.
        writers: The tables that these name go straight to disk, and are not returned.
    """
    tables = _Tables(writers or {})
    for logged in drives_in(samples):
        survey = DriveSurvey(logged, settings, notes)
        labeller = Labeller(settings, is_skipped=logged.name in settings.skip_drives)
        for drive in prepare_drive(logged.name, logged.columns, settings, *notes.of(logged.name)):
            survey.add(drive)
            tables.add(logged.name, labeller.rows_of(drive))
        tables.add(logged.name, survey.tables())
    return tables.stacked()


def label_drives(samples: pd.DataFrame, settings: DriveSettings) -> Tables:
    """Return the tables of `Labeller` for made-up drives, which need no survey.

    The frames have their features, and each drive is a vehicle of its own.
    """
    rows = _Tables(writers={})
    for name, _, columns in drives_in(samples):
        labeller = Labeller(settings, is_skipped=name in settings.skip_drives)
        for drive in prepare_drive(name, columns, settings):
            rows.add(name, labeller.rows_of(drive))
    tables = rows.stacked()
    tracked = tables.pop("tracked")
    tables["frames"] = with_features(tables["frames"], tracked, settings.horizon)
    with_vehicles = {name: table.assign(vehicle=table["drive"]) for name, table in tables.items()}
    return with_vehicles | {"tracked": tracked}


class _Tables:
    """Collects the drives' rows by table, or hands them to the table's writer if it has one."""

    def __init__(self, writers: Mapping[str, DriveTableWriter]) -> None:
        self._writers = writers
        self._parts: dict[str, dict[str, list[Columns]]] = defaultdict(lambda: defaultdict(list))

    def add(self, drive: str, tables: Mapping[str, Columns]) -> None:
        for name, columns in tables.items():
            if name in self._writers:
                columns.pop("row")  # It means nothing without the samples.
                self._writers[name].add(drive, columns)
            else:
                self._parts[name][drive].append(columns)

    def stacked(self) -> Tables:
        tables = {}
        for name, by_drive in self._parts.items():
            whole = {
                drive: joined(legs) if len(legs) > 1 else legs[0]
                for drive, legs in by_drive.items()
            }
            tables[name] = stacked(whole, "drive")
        return tables
