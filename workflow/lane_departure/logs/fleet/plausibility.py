"""Stop when the logs cannot mean what the settings say: a wrong unit, sign or column.

The same checks run on the logs as a whole, on each vehicle and on each drive. One drive has less
to go by, and its tracker may simply have failed, so it takes a plainer symptom to stop there.
"""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd

from lane_departure.core.errors import InputError
from lane_departure.logs.drives.cleaning import longest_update_interval
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.fleet.drive_statistics import HEADING_WINDOW, MEDIANS
from lane_departure.logs.fleet.speed_checks import INDEPENDENT_SPEED_SOURCES
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.units import REFERENCE, UNITS

UNUSUAL_SPEED = 37.5  # m/s, or 135 km/h
_SHORTEST_INTERVAL = 0.0005  # s; no lane tracker is faster
_TRACKER_RATES = (1.5, 110)  # Hz
_USUAL_SWERVE = 1.2  # m/s sideways, which no car keeps up for a tenth of its drive
_OTHER_SCALE = 1.5  # mph and km/h are 2.2 and 3.6 times m/s, and 1.6 apart

Fault: TypeAlias = tuple[str, "pd.Series[bool]", Mapping[str, object]]
"""Its message's key, the rows that have it, and the values to quote."""


def check_logs(signs: pd.DataFrame, settings: DriveSettings) -> None:
    """`signs` has a row of vital signs for each drive."""
    numbers = signs.select_dtypes(["number", "bool"])
    overall = numbers.sum().to_frame().T.astype(float)
    for name in MEDIANS:
        weights = signs["lines_seen" if name in ("left", "right", "width") else "rows"]
        overall[name] = _typical(signs[name], weights)
    by_vehicle = numbers.groupby(signs["vehicle"])
    vehicles = by_vehicle.sum().assign(**{name: by_vehicle[name].median() for name in MEDIANS})
    drives = numbers.set_index(signs["drive"])
    levels = (
        _faults(level, settings, level is not overall) for level in (overall, drives, vehicles)
    )
    for of_all, of_drives, of_vehicles in zip(*levels, strict=True):
        odd = signs["drive"][of_drives[1].to_numpy() | signs["vehicle"].map(of_vehicles[1])]
        if of_all[1].any() and not 0 < len(odd) <= len(signs) / 2:
            raise _error(of_all)
        if len(odd):
            fault = _error(of_drives if of_drives[1].any() else of_vehicles)
            raise InputError("drives.error.in_drives", drives=list(odd), fault=fault)


def _error(fault: Fault) -> InputError:
    """With the values of the first row that has it."""
    key, found, values = fault
    first_values = {
        n: v[found].iloc[0] if isinstance(v, pd.Series) else v for n, v in values.items()
    }
    return InputError(f"drives.error.{key}", **first_values)


def require_turn_signals(signs: pd.DataFrame, settings: DriveSettings) -> None:
    """Where other drives log the signal, one without it would pass lane changes for departures."""
    if settings.signalled != "intended" or settings.lane_changes:
        return
    # A signal that is logged only while it is on has no reading in a drive without lane changes.
    expected = (~signs["has_signal"] & any(signs["has_signal"])) | any(signs["signal_off"])
    lacking = expected & (signs["signal_on"] + signs["signal_off"] == 0) & (signs["departures"] > 0)
    if lacking.any():
        raise InputError("drives.error.signal_lacking", drives=list(signs["drive"][lacking]))


def _faults(signs: pd.DataFrame, settings: DriveSettings, is_part: bool) -> Iterator[Fault]:
    # A tracker that is mostly frozen seems coarse too. In one drive, that is the fate `coarse`.
    interval = signs["row_interval" if is_part else "update_interval"]
    longest = longest_update_interval(settings)
    rate = {"interval": interval, "rate": 1 / interval}
    limit = {"horizon": settings.horizon, "longest": longest}
    yield "too_coarse", interval > longest + JITTER, rate | limit
    step = signs["row_interval"]
    is_hurried = (step < _SHORTEST_INTERVAL) | (signs["hurry"] > _USUAL_SWERVE)
    for unit in ("min", "day"):  # Excel counts in days.
        real_rate = 1 / (step * UNITS["time"][unit])
        fits = real_rate.between(*_TRACKER_RATES)
        yield f"time_in.{unit}", is_hurried & fits, {"rate": 1 / step, "real_rate": real_rate}
    yield "too_dense", step < _SHORTEST_INTERVAL, {"rate": 1 / step}

    (narrowest, widest), width = settings.cleaning.lane_width, signs["width"]
    no_lane = (width < narrowest) | (width > widest) | (signs[["left", "right"]].min(axis=1) < 0)
    if is_part:  # A failing tracker reports such lanes too, but fitfully, or only a little wider.
        is_steady = (signs["lines_seen"] > signs["lane_rows"] / 2) | (width > 10 * widest)
        no_lane = is_steady & (signs["lines_seen"] >= 20)
        no_lane &= (width < narrowest) | (width > _OTHER_SCALE * widest)
    lines = {side: signs[side] for side in ("left", "right")}
    yield "lane_width", no_lane, lines | {"narrowest": narrowest, "widest": widest}
    left, right = (signs[name] for name in REFERENCE)
    no_lane = (left + right < narrowest) | (left + right > widest) | (left < 0) | (right < 0)
    limits = {"narrowest": narrowest, "widest": widest}
    interval = signs["reference_interval"]
    yield (
        "reference_coarse",
        interval > longest + JITTER,
        {"interval": interval, "longest": longest},
    )
    yield "reference_width", no_lane, {"left": left, "right": right} | limits
    yield (
        "reference_swapped",
        signs["camera_agreement"] < -0.7 * signs["compared_seconds"].clip(lower=10),
        {},
    )
    lag = signs["clear_lag"]  # No camera is ahead of the truth, or a second behind it.
    yield "reference_clock", (lag < -0.15) | (lag > 1), {"shift": lag}

    share = signs["warned_mid_lane"] / signs["mid_lane"].clip(lower=20)
    yield "always_warning", share > (0.9 if is_part else 0.5), {"share": share}
    for symptom, tolerated in (("too_fast", 0.02), ("too_confident", 0.05), ("too_sharp", 0.1)):
        share = signs[symptom] / signs["rows"]
        yield symptom, share > (0.3 if is_part else tolerated), {"share": share}
    # In a short clip the signal may well be on throughout.
    share = signs["signal_on"] / signs["rows"]
    is_long = signs["seconds"] > 120
    yield "always_signalling", is_long & (share > (0.9 if is_part else 0.6)), {"share": share}
    # A correlation over n independent seconds has a standard error of 1 / sqrt(n).
    yield "yaw_sign", signs["gyro_agreement"] < -4 * signs["gyro_seconds"] ** 0.5, {}
    yield "curvature_sign", signs["by_curvature"] < 0, {}
    yield "heading_unit", signs["heading_size"] > 0.1, {}
    yield from _scale_faults(signs)


def _scale_faults(signs: pd.DataFrame) -> Iterator[Fault]:
    """Of the speed and of the heading."""
    has_witness = pd.Series(False, signs.index)
    for witness in INDEPENDENT_SPEED_SOURCES:  # The most direct one decides.
        factor = signs[f"by_{witness}"]
        decides = ~has_witness & factor.between(1 / 5, 5)
        is_wrong = decides & ~factor.between(1 / _OTHER_SCALE, _OTHER_SCALE)
        yield (
            "speed_unit",
            is_wrong,
            {"factor": factor, "witness": InputError(f"drives.quantity.{witness}")},
        )
        has_witness |= decides

    seconds = signs["heading_seconds"]
    both = signs["heading_covariance"]
    heading = signs["heading_variance"]
    lines = signs["lines_variance"]
    moves = (seconds >= 5) & (lines > 0.05**2 * seconds)  # by more than the tracker's noise
    correlation = both / (heading * lines) ** 0.5
    factor = (heading / lines) ** 0.5
    by_chance = (3 / (seconds / HEADING_WINDOW) ** 0.5).clip(upper=0.8)
    is_related = moves & (correlation.abs() > by_chance)
    yield "heading_sign", is_related & (correlation < 0), {}
    # Noise in either signal bends the factor, by no more than the correlation.
    least = factor * correlation
    most = factor / correlation
    is_wrong = is_related & ((least > _OTHER_SCALE) | (most < 1 / _OTHER_SCALE))
    is_wrong |= moves & (seconds >= 20) & ~factor.between(1 / 10, 3)
    yield "heading_scale", is_wrong, {"factor": factor}

    is_guessed = ~(has_witness | is_related) & (signs["unit_unstated"] > 0)
    speed = {"value": signs["speed"], "speed": 3.6 * signs["speed"]}
    yield "speed_unusual", is_guessed & (signs["speed"] > UNUSUAL_SPEED), speed


def _typical(values: "pd.Series[float]", weights: "pd.Series[float]") -> float:
    """The weighted median of the known values."""
    known = values.notna()
    if not known.any():
        return np.nan
    return float(np.quantile(values[known], 0.5, weights=weights[known], method="inverted_cdf"))
