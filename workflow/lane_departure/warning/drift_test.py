"""Each system on synthetic, steady drifts over a straight road, seen by a perfect tracker."""

from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lane_departure.core.contracts import CONTRACTS
from lane_departure.logs.fleet.frames import label_drives
from lane_departure.logs.settings import DriveSettings, Standard
from lane_departure.logs.simulation.true_paths import TruePath
from lane_departure.warning.alarms import System
from lane_departure.warning.driving import Driving
from lane_departure.warning.own import Imported, own_system_runs
from lane_departure.warning.standard import against_standard
from lane_departure.warning.system_runs import SystemRun

_ROOM = 0.85  # m from each tyre to its line, in the lane's centre
_RATE = 50  # Hz


def drift_test(
    systems: Iterable[System],
    settings: DriveSettings,
    own: Mapping[str, Path],
    imported: Imported | None = None,
) -> pd.DataFrame:
    standard = settings.standard
    speeds = np.unique(np.linspace(*standard.speeds, 3)) / 3.6
    drifts = np.unique(np.linspace(*standard.drifts, 5).round(3))
    runs = pd.DataFrame(
        product(speeds, ("left", "right"), drifts), columns=["speed", "side", "drift"]
    )
    runs["drive"] = "synthetic drift " + runs.index.astype(str)
    # The limits of the user's tracker, and the user's notion of an intended crossing, do not apply.
    plain = DriveSettings(
        horizon=max(1, settings.horizon),
        vehicle_width=settings.vehicle_width,
        line_offset=settings.line_offset,
        min_speed=0,
        cleaning={"lane_width": (0, 10)},  # type: ignore[arg-type]
    )
    samples = [_drift(run, plain.clearance, standard) for run in runs.itertuples(index=False)]
    found = label_drives(pd.concat(samples, ignore_index=True), plain)
    tables = {name: table.assign(vehicle=table["drive"]) for name, table in found.items()}
    driving = Driving(tables | {"tracks": tables["frames"]}, plain)
    trials = [SystemRun.of(system, driving) for system in systems]
    trials += own_system_runs(own, driving, imported)
    results = against_standard(trials, driving, standard)
    table = results[["model", "drive", "margin_at_onset", "passed"]].merge(runs, on="drive")
    return table[CONTRACTS["drift_test"].names()].round({"speed": 3})


def _drift(run: Any, clearance: float, standard: Standard) -> pd.DataFrame:
    """Five seconds in the lane's centre, one of steering, and then straight on."""
    speed, side, drift, name = run
    way = _ROOM - min(standard.margin, 0) + 0.1
    time = np.arange(0, 6 + way / drift, 1 / _RATE)
    lateral_speed = (1 if side == "left" else -1) * drift * np.clip(time - 5, 0, 1)
    # A millimetre of wander, or the lines would count as frozen.
    position = lateral_speed.cumsum() / _RATE + 0.001 * np.sin(3 * time)
    signals = {
        **TruePath(time, position, 2 * (clearance + _ROOM)).lines(time),
        "heading": lateral_speed / speed,
        "yaw_rate": np.gradient(lateral_speed, time) / speed,
        "speed": speed,
        "curvature": 0.0,
        **dict.fromkeys(("confidence_left", "confidence_right"), 1.0),
    }
    return pd.DataFrame({"drive": name, "vehicle": "", "time": time, **signals})
