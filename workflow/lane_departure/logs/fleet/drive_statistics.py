"""A drive boiled down to the few figures that show a wrong unit, sign or column."""

import numpy as np

from lane_departure.core.arrays import Columns, Floats
from lane_departure.logs.drives.cleaning import best_confidence, lines_moved
from lane_departure.logs.drives.features import HARDEST_TURN, lane_offset, turning
from lane_departure.logs.drives.signals import forward_fill
from lane_departure.logs.drives.timeline import JITTER, trailing_mean, trailing_slope
from lane_departure.logs.fleet.speed_checks import INDEPENDENT_SPEED_SOURCES, speed_factors
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.units import REFERENCE, WARNING

FASTEST_CAR = 70.0  # m/s
HEADING_WINDOW, _HURRY_WINDOW = 2.0, 0.2  # s
MEDIANS = (
    *("update_interval", "row_interval", "left", "right", "width", "speed", "heading_size"),
    *("hurry", "reference_interval", "clear_lag", *REFERENCE),
    *(f"by_{name}" for name in INDEPENDENT_SPEED_SOURCES),
)
"""Several drives are summed up by the median of these, and by the sum of the other signs."""
_FAR = 0.6  # m from both lines, where no system warns for long
_ROWS_EXAMINED = 200_000


def drive_statistics(
    samples: Columns, track: Columns, interval: float, settings: DriveSettings
) -> dict[str, float]:
    """Given the drive's aligned samples, and those that were believed."""
    time, left, right, speed, yaw_rate, signal = (
        samples[name] for name in ("time", "left", "right", "speed", "yaw_rate", "turn_signal")
    )
    confidence = best_confidence(samples)
    has_lines = ~np.isnan(left + right)
    seen = lines_moved(left, right) & has_lines & ~(confidence < settings.cleaning.min_confidence)
    mid_lane = seen & (np.fmin(left, right) > settings.clearance + _FAR)
    warnings = (
        forward_fill(time, samples[name], settings.cleaning.max_gap)
        for name in samples
        if name.startswith(WARNING)
    )
    steps = np.diff(time)
    lane_steps = np.diff(time[has_lines])
    first_rows, first_tracked = (
        {name: values[:_ROWS_EXAMINED] for name, values in table.items()}
        for table in (samples, track)
    )
    return {
        "rows": len(time),
        "seconds": steps[steps <= settings.cleaning.max_gap + JITTER].sum(),
        "update_interval": interval,
        "row_interval": _median(lane_steps[lane_steps > 0]) if len(lane_steps) > 10 else np.nan,
        "hurry": _lateral_speed_p90(time[seen][:_ROWS_EXAMINED], left[seen][:_ROWS_EXAMINED]),
        "lane_rows": has_lines.sum(),
        "lines_seen": seen.sum(),
        "left": _median(left[seen]),
        "right": _median(right[seen]),
        "width": _median((left + right)[seen]),
        **{name: _median(samples.get(name, time[:0])) for name in REFERENCE},
        "speed": _median(speed[speed > 1]),
        "too_fast": (np.abs(speed) > FASTEST_CAR).sum(),
        "too_confident": (confidence > 1.5).sum(),
        "too_sharp": (np.abs(speed * (yaw_rate - _median(yaw_rate))) > HARDEST_TURN).sum(),
        "signal_on": (signal > 0).sum(),
        "signal_off": (signal == 0).sum(),
        "mid_lane": mid_lane.sum(),
        "warned_mid_lane": max(((warning[mid_lane] > 0).sum() for warning in warnings), default=0),
        "heading_size": _median(np.abs(samples["heading"])),
        **_gyro_against_lines(first_tracked),
        **_heading_against_lines(first_tracked),
        **speed_factors(first_rows),
    }


def _lateral_speed_p90(time: Floats, line: Floats) -> float:
    """The lateral speed in m/s that is exceeded a tenth of the time, if readings are very dense."""
    time, line = time[~np.isnan(time)], line[~np.isnan(time)]
    if len(time) < 20 or not np.median(np.diff(time)) < 0.009:
        return np.nan
    moves = line - np.interp(time - _HURRY_WINDOW, time, line)
    return float(np.quantile(np.abs(moves), 0.9) / _HURRY_WINDOW)


def _gyro_against_lines(track: Columns) -> dict[str, float]:
    """How the tracker's lateral acceleration correlates with the gyro's, times for how long."""
    nothing = {"gyro_agreement": 0.0, "gyro_seconds": 0.0}
    if len(track["time"]) < 2 or np.isnan(track["yaw_rate"]).all():
        return nothing
    time = track["time"]
    segment_start = track["since"]
    turn = turning(track)
    by_tracker = lane_offset(track)
    by_gyro = np.nan_to_num(turn)
    for _ in range(2):
        by_tracker = trailing_slope(time, by_tracker, 1.0, segment_start)
        by_gyro = trailing_mean(time, by_gyro, 1.0, segment_start)
    known = (time - segment_start >= 2) & ~np.isnan(turn)
    seconds = np.diff(time, prepend=time[0])[known].sum()
    if seconds < 5 or min(by_tracker[known].std(), by_gyro[known].std()) < 1e-6:
        return nothing
    agreement = np.corrcoef(by_tracker[known], by_gyro[known])[0, 1]
    return {"gyro_agreement": agreement * seconds, "gyro_seconds": seconds}


def _heading_against_lines(track: Columns) -> dict[str, float]:
    """The lateral speeds by the heading and by the lines: their variances and their covariance.

    Each is multiplied by the seconds that it covers, so that those of several drives add up.
    """
    names = ("heading_seconds", "heading_variance", "lines_variance", "heading_covariance")
    time = track["time"]
    segment_start = track["since"]
    drift = track["speed"] * track["heading"]
    known = (time - segment_start >= HEADING_WINDOW) & ~np.isnan(drift)
    if known.sum() < 2:
        return dict.fromkeys(names, 0.0)
    steps = np.diff(time, prepend=time[0])
    offsets = np.cumsum(steps * np.nan_to_num(drift)), lane_offset(track)
    spread = np.cov(
        [trailing_slope(time, offset, HEADING_WINDOW, segment_start)[known] for offset in offsets]
    )
    values = steps[known].sum() * np.array([1, spread[0, 0], spread[1, 1], spread[0, 1]])
    return dict(zip(names, values, strict=True))


def _median(values: Floats) -> float:
    values = values[~np.isnan(values)]
    return float(np.median(values)) if len(values) else np.nan
