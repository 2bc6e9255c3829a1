"""Finds what had to be assumed of the drives: the vehicle's width, and the unit of the speed.

Either can turn a verdict. A truck that is taken for a car is warned in time when its tyre is long
over the line, and 30 km/h pass for 108. So the gate asks for them, and other targets name them.
"""

import json

import pandas as pd

from lane_departure.core.errors import InputError
from lane_departure.logs.units import KMH_PER_MPS, UNITS, split_unit


def judged_drives(drives: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of the table `log_drives` that are neither copies nor skipped."""
    return drives[(drives["copy_of"] == "") & (drives["rows_skipped"] == 0)]


def with_assumed_width(drives: pd.DataFrame) -> pd.DataFrame:
    """Return the judged rows of `log_drives` for which nothing states the vehicle's width."""
    judged = judged_drives(drives)
    return judged[judged["vehicle_width_from"] == "assumed"]


def with_assumed_speed_unit(drives: pd.DataFrame) -> pd.DataFrame:
    """Return the judged rows of `log_drives` whose speed's unit nothing states or bears out."""
    judged = judged_drives(drives)
    return judged[judged["speed_unit_from"] == "assumed"]


def refuse_assumptions(drives: pd.DataFrame, columns: pd.DataFrame) -> None:
    """Raise `InputError` that asks for all that was assumed of any judged drive.

    Args:
        drives: The table `log_drives`.
        columns: The table `log_columns`.
    """
    questions = []
    without_width = with_assumed_width(drives)
    if len(without_width):
        questions.append(InputError("drives.error.ask_width", drives=list(without_width["drive"])))
    without_unit = with_assumed_speed_unit(drives)
    if len(without_unit):
        questions.append(
            InputError(
                "drives.error.ask_speed_unit",
                drives=list(without_unit["drive"]),
                lines=_lines_for_speed(columns, without_unit["speed"].median()),
            )
        )
    if questions:
        raise InputError("drives.error.gate_assumes_nothing", questions=questions)


def _lines_for_speed(columns: pd.DataFrame, typical_reading: float) -> str:
    """Return a line of settings for each unit, with the typical speed that it would mean."""
    names = list(columns["column"][columns["quantity"] == "speed"])
    without_unit = [name for name in names if not split_unit(name)[1]]
    quoted = json.dumps((without_unit or names)[0], ensure_ascii=False)
    lines = []
    for unit, factor in UNITS["speed"].items():
        speed = typical_reading * factor * KMH_PER_MPS
        comment = "" if pd.isna(speed) else f"  # {speed:.0f} km/h"
        lines.append(f"    speed: {{column: {quoted}, unit: {unit}}}{comment}")
    return "\n".join(lines)
