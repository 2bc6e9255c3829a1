"""Says how wide the vehicle of one drive is.

The most specific statement wins: the log's own column, then `vehicle_table`, then the setting.
"""

from typing import NamedTuple

import numpy as np

from lane_departure.core.arrays import Columns
from lane_departure.core.errors import InputError
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.units import TABLE_WIDTH

_COLUMN_OF_SOURCE = {"log": "vehicle_width", "table": TABLE_WIDTH}
_NARROWEST = 1.0  # m; less is half a width, or a code for "unknown"
_WIDEST = 3.0  # m
_SAME_WIDTH = 0.02  # m by which the statements for one drive may differ, as through rounding
_DECIMALS = 4


class Width(NamedTuple):
    """A vehicle's width, and what gave it."""

    metres: float
    source: str
    """One of `log`, `table` and `setting`, or `assumed` if nothing states it."""


def with_own_width(name: str, logged: Columns, settings: DriveSettings) -> DriveSettings:
    """Return the `settings` with the `vehicle_width` of the drive `name`, given its logged rows."""
    width = width_of_drive(name, logged, settings)
    return settings.model_copy(update={"vehicle_width": width.metres})


def width_of_drive(name: str, logged: Columns, settings: DriveSettings) -> Width:
    """Return the width of the vehicle in the drive `name`, whose `logged` rows are in SI units.

    Raises:
        InputError: The width is not that of a road vehicle, or it changes within the drive. A drive
            under `skip_drives` is not refused, and falls back on the next source.
    """
    for source, column in _COLUMN_OF_SOURCE.items():
        values = logged.get(column, np.empty(0))
        stated = values[~np.isnan(values)]
        if not len(stated):
            continue
        least = round(float(stated.min()), _DECIMALS)
        most = round(float(stated.max()), _DECIMALS)
        fault = _fault(name, source, least, most)
        if fault is None:
            return Width(most, source)
        if name not in settings.skip_drives:
            raise fault
    return Width(settings.vehicle_width, "setting" if settings.states_width else "assumed")


def _fault(name: str, source: str, least: float, most: float) -> InputError | None:
    """Return what is wrong with a drive whose stated widths run from `least` to `most` m."""
    setting = (
        "log_format.columns.vehicle_width" if source == "log" else "vehicle_table.vehicle_width"
    )
    for width in (least, most):
        if not _NARROWEST <= width <= _WIDEST:
            return InputError(
                "drives.error.odd_width",
                drive=name,
                width=width,
                narrowest=_NARROWEST,
                widest=_WIDEST,
                setting=setting,
            )
    if most - least > _SAME_WIDTH:
        return InputError("drives.error.width_changes", drive=name, least=least, most=most)
    return None
