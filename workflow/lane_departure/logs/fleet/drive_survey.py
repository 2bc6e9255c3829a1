"""Boils one drive down to what the survey of the whole fleet needs of it."""

import numpy as np

from lane_departure.core.arrays import Columns
from lane_departure.core.contracts import ROW_STATUSES
from lane_departure.logs.drives.camera_accuracy import compare_with_reference
from lane_departure.logs.drives.preparation import Drive
from lane_departure.logs.drives.vehicle_width import width_of_drive, with_own_width
from lane_departure.logs.fleet.copies import digest, fingerprints
from lane_departure.logs.fleet.drive_statistics import drive_statistics
from lane_departure.logs.recordings.reading import LoggedDrive
from lane_departure.logs.recordings.side_tables import Annotations
from lane_departure.logs.settings import DriveSettings

FATE_COLUMNS = [f"rows_{fate}" for fate in ROW_STATUSES]


def survey_drive(
    logged: LoggedDrive, drive: Drive, settings: DriveSettings, notes: Annotations
) -> dict[str, Columns]:
    """Return a drive's rows of the tables `drives`, `fingerprints` and `marks`.

    `drives` gets one row of statistics, and `marks` a row for each line of the review.
    """
    camera = drive.camera
    width = width_of_drive(logged.name, logged.columns, settings)
    own_settings = with_own_width(logged.name, logged.columns, settings)
    changes, _ = notes.of(logged.name)
    changes_listed = 0 if changes is None else len(changes)
    row = (
        _describe_drive(logged, drive)
        | drive_statistics(camera.samples, camera.tracked, camera.update_interval, own_settings)
        | {"vehicle_width": width.metres, "vehicle_width_from": width.source}
        | compare_with_reference(camera, drive.reference)
        | {"lane_changes_unmatched": changes_listed - drive.excursions["listed"].sum()}
    )
    return {
        "drives": {name: np.array([value]) for name, value in row.items()},
        "fingerprints": fingerprints(camera.samples),
        "marks": drive.applied_marks,
    }


def _describe_drive(logged: LoggedDrive, drive: Drive) -> dict[str, object]:
    """Return what identifies a drive, its time span, and how many of its rows had each fate.

    `named_as` is "" unless the log itself names the drive. It is then alike for one vehicle's
    drives.
    """
    name, vehicle, columns = logged
    time = drive.camera.samples["time"]
    fate_counts = np.bincount(drive.fates, minlength=len(ROW_STATUSES))
    stated_vehicle = vehicle if columns["has_vehicle"][0] else ""
    tracks = [track for track in (drive.camera, drive.reference) if track]
    return {
        "vehicle": vehicle,
        "digest": digest(name, vehicle, columns),
        "named_as": f"{stated_vehicle}/" if columns["named_in_log"][0] else "",
        # Unlike `nanmin` and `nanmax`, these give no warning if every time is NaN.
        "start": np.fmin.reduce(time),
        "end": np.fmax.reduce(time),
        "departures": drive.excursions["departure"].sum(),
        "has_frames": any(track.usable.any() for track in tracks),
        "has_signal": columns["has_signal"].any(),
        "unit_unstated": columns["unit_unstated"].any(),
        **dict(zip(FATE_COLUMNS, fate_counts, strict=True)),
    }
