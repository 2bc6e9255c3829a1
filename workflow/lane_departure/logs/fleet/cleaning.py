"""Cleans some drives, each of them once, and keeps all that any later step needs of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import pandas as pd

from lane_departure.core.arrays import Columns, Tables, stacked
from lane_departure.logs.drives.preparation import Drive, prepare_drive
from lane_departure.logs.fleet.drive_survey import survey_drive
from lane_departure.logs.fleet.drive_tables import DriveTableWriter
from lane_departure.logs.fleet.frame_features import with_features
from lane_departure.logs.fleet.frames import label_drive
from lane_departure.logs.recordings.reading import LoggedDrive, drives_in
from lane_departure.logs.recordings.side_tables import Annotations
from lane_departure.logs.settings import DriveSettings


def clean_drives(
    samples: pd.DataFrame,
    settings: DriveSettings,
    notes: Annotations,
    writers: Mapping[str, DriveTableWriter] | None = None,
) -> Tables:
    """Return the tables of `survey_drive` and `label_drive`, each with the column `drive`.

    Args:
        samples: All the rows of some drives as they were read, each with its `drive` and `vehicle`.
        settings: They say what is believed, and what counts as a departure.
        notes: The drives' listed lane changes, and their review.
        writers: The tables that these name go straight to disk, and are not returned.
    """
    writers = writers or {}
    parts: dict[str, dict[str, Columns]] = defaultdict(dict)
    for logged, drive in _prepared_drives(samples, settings, notes):
        tables = survey_drive(logged, drive, settings, notes)
        tables |= label_drive(drive, settings, logged.name in settings.skip_drives)
        for name, columns in tables.items():
            if name in writers:
                columns.pop("row", None)  # It means nothing without the samples.
                writers[name].add(logged.name, columns)
            else:
                parts[name][logged.name] = columns
    return {name: stacked(by_drive, "drive") for name, by_drive in parts.items()}


def label_drives(samples: pd.DataFrame, settings: DriveSettings) -> Tables:
    """Return the tables of `label_drive` for made-up drives, which need no survey.

    The frames have their features, and each drive is a vehicle of its own.
    """
    parts: dict[str, dict[str, Columns]] = defaultdict(dict)
    for logged, drive in _prepared_drives(samples, settings, Annotations()):
        is_skipped = logged.name in settings.skip_drives
        for name, columns in label_drive(drive, settings, is_skipped).items():
            parts[name][logged.name] = columns
    tables = {name: stacked(by_drive, "drive") for name, by_drive in parts.items()}
    tracked = tables.pop("tracked")
    tables["frames"] = with_features(tables["frames"], tracked, settings.horizon)
    with_vehicles = {name: table.assign(vehicle=table["drive"]) for name, table in tables.items()}
    return with_vehicles | {"tracked": tracked}


def _prepared_drives(
    samples: pd.DataFrame, settings: DriveSettings, notes: Annotations
) -> Iterator[tuple[LoggedDrive, Drive]]:
    """Yield each drive in the `samples` as it was logged, and as it is believed."""
    for logged in drives_in(samples):
        changes, review = notes.of(logged.name)
        yield logged, prepare_drive(logged.name, logged.columns, settings, changes, review)
