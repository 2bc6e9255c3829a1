"""At which margin each system came on, against the latest that a regulation allows.

This is no type approval, which takes a test track, reference instruments and a technical service.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lane_departure.logs.crossings import MIN_TIME_INSIDE
from lane_departure.logs.frames import label_drives
from lane_departure.logs.settings import DriveSettings, Standard
from lane_departure.warning.alarms import System
from lane_departure.warning.events import margin_at, of_departures
from lane_departure.warning.trials import Driving, Trial

STRAIGHT = 1.0  # 1/km; a road that bends less counts as straight
COLUMNS = [
    "model",
    "drive",
    "time",
    "side",
    "speed",
    "drift",
    "margin_at_onset",
    "in_scope",
    "passed",
    "latest_margin",
]
_LANE_WIDTH = 3.5  # m, in the drift test
_RATE = 50  # Hz


def against_standard(trial: Trial, standard: Standard) -> pd.DataFrame:
    """A row for each departure; without a verdict if it turned back unwarned, but in time."""
    judge, (starts, ends) = trial.driving.judge, trial.spans
    table = of_departures(judge)
    # However early it began: the regulation sets no earliest moment.
    began = np.append(starts, np.inf)[np.searchsorted(ends, judge.crossed - judge.horizon)]
    since_return = np.append(-np.inf, judge.returned[:-1]) + judge.stream.max_gap
    began = np.where(began <= judge.returned, np.maximum(began, since_return), np.nan)
    is_left = (table["side"] == "left").to_numpy()
    margin = margin_at(judge, began, is_left)
    # One that was on before the lines were found is judged where they are certain to be known.
    margin = np.where(
        np.isnan(margin) & (began < judge.crossed),
        margin_at(judge, judge.crossed - 0.9 * MIN_TIME_INSIDE, is_left),
        margin,
    )
    passed, deep_enough = margin >= standard.margin, table["closest"] <= standard.margin
    in_scope = (
        (3.6 * table["speed"]).round().between(*standard.speeds)
        & table["drift"].round(2).between(*standard.drifts)
        & ~(table["curvature"] > STRAIGHT)
        & deep_enough
    )
    verdicts = pd.Series(passed, dtype="Int64").where(passed | deep_enough)
    return table.assign(
        model=trial.name,
        margin_at_onset=margin,
        in_scope=in_scope * 1,
        passed=verdicts,
        latest_margin=standard.margin,
    )[COLUMNS]


def drift_test(systems: Iterable[System], settings: DriveSettings) -> pd.DataFrame:
    """Each system on synthetic, steady drifts over a straight road, seen by a perfect tracker."""
    standard = settings.standard
    runs = pd.DataFrame(
        (f"{speed:g} {side} {drift:g}", speed / 3.6, side, drift)
        for speed in np.unique(np.linspace(*standard.speeds, 3))
        for side in ("left", "right")
        for drift in np.unique(np.linspace(*standard.drifts, 5).round(3))
    ).set_axis(["drive", "speed", "side", "drift"], axis=1)
    # The limits of the user's tracker, and the user's notion of an intended crossing, do not apply.
    plain = DriveSettings(
        horizon=max(1, settings.horizon), vehicle_width=settings.vehicle_width, min_speed=0
    )
    samples = [_drift(run, plain, standard) for _, run in runs.iterrows()]
    found = label_drives(pd.concat(samples, ignore_index=True), plain, {})
    driving = Driving(found["frames"], found["excursions"], plain, seed=0)
    results = pd.concat(against_standard(Trial.of(each, driving), standard) for each in systems)
    table = results[["model", "drive", "margin_at_onset", "passed"]].merge(runs, on="drive")
    columns = ["model", "speed", "side", "drift", "margin_at_onset", "passed"]
    return table[columns].round({"speed": 3})


def _drift(run: "pd.Series[Any]", settings: DriveSettings, standard: Standard) -> pd.DataFrame:
    """Five seconds in the lane's centre, one of steering, and then straight on."""
    name, speed, side, drift = run
    room = (_LANE_WIDTH - settings.vehicle_width) / 2 - min(standard.margin, 0)
    time = np.arange(0, 7 + (room + 0.1) / drift, 1 / _RATE)
    sign = 1 if side == "left" else -1
    lateral_speed = sign * drift * np.clip(time - 5, 0, 1)
    # A millimetre of wander, or the lines would count as frozen.
    offset = lateral_speed.cumsum() / _RATE + 0.001 * np.sin(3 * time)
    signals = {
        "left": _LANE_WIDTH / 2 - offset,
        "right": _LANE_WIDTH / 2 + offset,
        "heading": lateral_speed / speed,
        "yaw_rate": np.gradient(lateral_speed, time) / speed,
        "speed": speed,
        "curvature": 0.0,
        **dict.fromkeys(("confidence_left", "confidence_right"), 1.0),
    }
    return pd.DataFrame({"drive": name, "vehicle": "", "time": time, **signals})
