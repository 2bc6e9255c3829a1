"""Stop when the logs cannot mean what the settings say: a wrong unit, sign or column.

Each drive is boiled down to a few vital signs, and the logs are judged as a whole, because in
any real fleet a few drives have a broken sensor.
"""

import numpy as np
import pandas as pd

from lane_departure.core.errors import InputError
from lane_departure.logs.cleaning import (
    best_confidence,
    in_time_order,
    lines_moved,
    longest_update_interval,
    update_interval,
)
from lane_departure.logs.features import HARDEST_TURN, lane_offset, turning
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.timeline import JITTER, trailing_mean, trailing_slope

FASTEST_CAR = 70.0  # m/s


def vital_signs(
    samples: pd.DataFrame, track: pd.DataFrame, settings: DriveSettings
) -> dict[str, float]:
    """A summary of one drive, given its samples as logged and those that were believed."""
    ordered = in_time_order(samples)
    time, left, right, speed, yaw_rate, signal = (
        ordered[name].to_numpy()
        for name in ("time", "left", "right", "speed", "yaw_rate", "turn_signal")
    )
    confidence = best_confidence(ordered)
    alive = lines_moved(left, right) & ~np.isnan(left + right)
    seen = alive & ~(confidence < settings.cleaning.min_confidence)
    agreement, seconds = _gyro_agreement(track)
    steps = np.diff(time)
    return {
        "rows": len(samples),
        "seconds": steps[steps <= settings.cleaning.max_gap + JITTER].sum(),
        "update_interval": update_interval(ordered),
        "lines_seen": seen.sum(),
        "left": _median(left[seen]),
        "right": _median(right[seen]),
        "speed": _median(speed),
        "too_fast": (np.abs(speed) > FASTEST_CAR).sum(),
        "too_confident": (confidence > 1.5).sum(),
        "too_sharp": (np.abs(speed * (yaw_rate - _median(yaw_rate))) > HARDEST_TURN).sum(),
        "signalling": (signal > 0).sum(),
        "gyro_agreement": agreement * seconds,
        "gyro_seconds": seconds,
    }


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
    for symptom, tolerated in (("too_fast", 0.02), ("too_confident", 0.05), ("too_sharp", 0.1)):
        if (share := total[symptom] / total["rows"]) > tolerated:
            raise InputError(f"drives.error.{symptom}", share=share)
    # In a short clip the signal may well be on throughout.
    if (share := total["signalling"] / total["rows"]) > 0.6 and total["seconds"] > 120:
        raise InputError("drives.error.always_signalling", share=share)
    # A correlation over n independent seconds has a standard error of 1 / sqrt(n).
    if total["gyro_agreement"] < -4 * np.sqrt(total["gyro_seconds"]):
        raise InputError("drives.error.yaw_sign")


def check_one_recording(samples: pd.DataFrame, settings: DriveSettings) -> None:
    """Stop if a drive, in the order logged, is several: sorting would shuffle them together."""
    distinct = samples[["time", "left", "right"]].dropna().drop_duplicates().to_numpy()
    time, left = distinct[:, 0], distinct[:, 1]
    order = np.argsort(time, kind="stable")
    sorted_steps, steps = np.diff(time[order]), np.diff(time)
    contradictions = (sorted_steps == 0) & (np.abs(np.diff(left[order])) > 0.1)

    # Rows that are merely out of order make short runs. Long runs over the same time do not.
    flowing = (steps >= 0) & (steps <= settings.cleaning.max_gap)
    run = np.cumsum(~flowing)
    in_long_run = flowing & (np.bincount(run)[run] >= 20)
    covered = sorted_steps[sorted_steps <= settings.cleaning.max_gap].sum()
    if contradictions.sum() > 10 + 0.15 * len(time) or steps[in_long_run].sum() > 1.2 * covered:
        raise InputError("drives.error.several_recordings", drive=samples["drive"].iloc[0])


def _gyro_agreement(track: pd.DataFrame) -> tuple[float, float]:
    """How the tracker's lateral acceleration correlates with the gyro's, and over how long."""
    if len(track) < 2:
        return 0, 0
    time, since, turn = track["time"].to_numpy(), track["since"].to_numpy(), turning(track)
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
