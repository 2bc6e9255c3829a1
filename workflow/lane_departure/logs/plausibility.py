"""Stop when the logs cannot mean what the settings say: a wrong unit, sign or column.

Each drive is boiled down to a few vital signs, and the logs are judged as a whole, because in
any real fleet a few drives have a broken sensor.
"""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Columns
from lane_departure.core.errors import InputError
from lane_departure.logs.cleaning import (
    best_confidence,
    lines_moved,
    longest_update_interval,
)
from lane_departure.logs.features import HARDEST_TURN, lane_offset, turning
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.signals import carried
from lane_departure.logs.speed_checks import WITNESSES, speed_factors
from lane_departure.logs.timeline import JITTER, trailing_mean, trailing_slope
from lane_departure.logs.units import WARNING

FASTEST_CAR = 70.0  # m/s
_FAR = 0.6  # m from both lines, where no system warns for long
_ROWS_EXAMINED = 200_000


def vital_signs(
    samples: Columns, track: Columns, interval: float, settings: DriveSettings
) -> dict[str, float]:
    """A summary of one drive, given its aligned samples and those that were believed."""
    time, left, right, speed, yaw_rate, signal = (
        samples[name] for name in ("time", "left", "right", "speed", "yaw_rate", "turn_signal")
    )
    confidence = best_confidence(samples)
    alive = lines_moved(left, right) & ~np.isnan(left + right)
    seen = alive & ~(confidence < settings.cleaning.min_confidence)
    agreement, seconds = _gyro_agreement(_first_rows(track))
    steps = np.diff(time)
    return {
        "rows": len(time),
        "seconds": steps[steps <= settings.cleaning.max_gap + JITTER].sum(),
        "update_interval": interval,
        "lines_seen": seen.sum(),
        "left": _median(left[seen]),
        "right": _median(right[seen]),
        "speed": _median(speed),
        "too_fast": (np.abs(speed) > FASTEST_CAR).sum(),
        "too_confident": (confidence > 1.5).sum(),
        "too_sharp": (np.abs(speed * (yaw_rate - _median(yaw_rate))) > HARDEST_TURN).sum(),
        "signalling": (signal > 0).sum(),
        "mid_lane": (
            mid_lane := seen & (np.fmin(left, right) > settings.vehicle_width / 2 + _FAR)
        ).sum(),
        "warned_mid_lane": max(
            (
                (carried(time, samples[name], settings.cleaning.max_gap)[mid_lane] > 0).sum()
                for name in samples
                if name.startswith(WARNING)
            ),
            default=0,
        ),
        "gyro_agreement": agreement * seconds,
        "gyro_seconds": seconds,
        "askew": _median(np.abs(samples["heading"])),
    } | speed_factors(_first_rows(samples), _first_rows(track))


def _first_rows(columns: Columns) -> Columns:
    return {name: values[:_ROWS_EXAMINED] for name, values in columns.items()}


def check_logs(signs: pd.DataFrame, settings: DriveSettings) -> None:
    """Judge the vital signs of all drives, one row for each."""
    total = signs.sum(numeric_only=True)
    interval = _typical(signs["update_interval"], signs["rows"])
    if interval > (longest := longest_update_interval(settings)) + JITTER:
        raise InputError(
            "drives.error.too_coarse",
            interval=interval,
            rate=1 / interval,
            horizon=settings.horizon,
            longest=longest,
        )
    left, right = (_typical(signs[side], signs["lines_seen"]) for side in ("left", "right"))
    width = _typical(signs["left"] + signs["right"], signs["lines_seen"])
    narrowest, widest = settings.cleaning.lane_width
    if width < narrowest or width > widest or min(left, right) < 0:
        raise InputError(
            "drives.error.lane_width", left=left, right=right, narrowest=narrowest, widest=widest
        )
    if (share := total["warned_mid_lane"] / max(total["mid_lane"], 1)) > 0.5:
        raise InputError("drives.error.always_warning", share=share)
    for symptom, tolerated in (("too_fast", 0.02), ("too_confident", 0.05), ("too_sharp", 0.1)):
        if (share := total[symptom] / total["rows"]) > tolerated:
            raise InputError(f"drives.error.{symptom}", share=share)
    # In a short clip the signal may well be on throughout.
    if (share := total["signalling"] / total["rows"]) > 0.6 and total["seconds"] > 120:
        raise InputError("drives.error.always_signalling", share=share)
    # A correlation over n independent seconds has a standard error of 1 / sqrt(n).
    if total["gyro_agreement"] < -4 * np.sqrt(total["gyro_seconds"]):
        raise InputError("drives.error.yaw_sign")
    factors = {name: _typical(signs[f"by_{name}"], signs["rows"]) for name in WITNESSES}
    if _typical(signs["askew"], signs["rows"]) > 0.1 or abs(factors["heading"]) > 10:
        raise InputError("drives.error.heading_unit")
    for witness, factor in factors.items():
        if factor < 0:
            raise InputError(f"drives.error.{witness}_sign")
    # The most direct witness decides. mph and km/h are 2.2 and 3.6 times m/s, and 1.6 apart.
    for witness, factor in [(n, f) for n, f in factors.items() if 1 / 5 < f < 5][:1]:
        if not 1 / 1.5 < factor < 1.5:
            raise InputError("drives.error.speed_unit", factor=factor, witness=witness)


def check_one_recording(name: str, samples: Columns, settings: DriveSettings) -> None:
    """Stop if a drive, in the order logged, is several: sorting would shuffle them together."""
    lanes = (samples[name] for name in ("left", "offset") if name in samples)
    time = samples["time"]
    left = next((each for each in lanes if not np.isnan(each).all()), time)
    known = ~np.isnan(time + left)
    if (np.diff(time[known]) > 0).all():
        return
    time, left = pd.DataFrame({0: time, 1: left})[known].drop_duplicates().to_numpy().T
    order = np.argsort(time, kind="stable")
    sorted_steps, steps = np.diff(time[order]), np.diff(time)
    contradictions = (sorted_steps == 0) & (np.abs(np.diff(left[order])) > 0.1)

    # Rows that are merely out of order make short runs. Long runs over the same time do not.
    flowing = (steps >= 0) & (steps <= settings.cleaning.max_gap)
    run = np.cumsum(~flowing)
    in_long_run = flowing & (np.bincount(run)[run] >= 20)
    covered = sorted_steps[sorted_steps <= settings.cleaning.max_gap].sum()
    if contradictions.sum() > 10 + 0.15 * len(time) or steps[in_long_run].sum() > 1.2 * covered:
        raise InputError("drives.error.several_recordings", drive=name)


def _gyro_agreement(track: Columns) -> tuple[float, float]:
    """How the tracker's lateral acceleration correlates with the gyro's, and over how long."""
    if len(track["time"]) < 2 or np.isnan(track["yaw_rate"]).all():
        return 0, 0
    time, since, turn = track["time"], track["since"], turning(track)
    by_tracker, by_gyro = lane_offset(track), np.nan_to_num(turn)
    for _ in range(2):
        by_tracker = trailing_slope(time, by_tracker, 1.0, since)
        by_gyro = trailing_mean(time, by_gyro, 1.0, since)
    known = (time - since >= 2) & ~np.isnan(turn)
    seconds = np.diff(time, prepend=time[0])[known].sum()
    if seconds < 5 or min(by_tracker[known].std(), by_gyro[known].std()) < 1e-6:
        return 0, 0
    return np.corrcoef(by_tracker[known], by_gyro[known])[0, 1], seconds


def _median(values: np.ndarray) -> float:
    values = values[~np.isnan(values)]
    return float(np.median(values)) if len(values) else np.nan


def _typical(values: "pd.Series[float]", weights: "pd.Series[float]") -> float:
    """The weighted median of the known values."""
    known = values.notna()
    if not known.any():
        return np.nan
    return float(np.quantile(values[known], 0.5, weights=weights[known], method="inverted_cdf"))
