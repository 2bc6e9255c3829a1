"""Boils a drive down to the few statistics that show a wrong unit, sign or column.

`plausibility.py` judges them.
"""

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.logs.drives.cleaning import best_confidence, lines_moved
from lane_departure.logs.drives.features import HARDEST_TURN, lane_offset, turning
from lane_departure.logs.drives.signals import forward_fill
from lane_departure.logs.drives.timeline import JITTER, trailing_mean, trailing_slope
from lane_departure.logs.fleet.speed_checks import INDEPENDENT_SPEED_SOURCES, speed_factors
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.units import REFERENCE_LINES, WARNING_PREFIX

MEDIANS = (
    "update_interval",
    "row_interval",
    "left",
    "right",
    "width",
    "speed",
    "heading_size",
    "hurry",
    "reference_interval",
    "clear_lag",
    *REFERENCE_LINES,
    *(f"by_{source}" for source in INDEPENDENT_SPEED_SOURCES),
)
"""Several drives are summed up by the median of these statistics, and by the sum of the others."""

FASTEST_CAR = 70.0  # m/s
_SLOWEST_MOVING = 1  # m/s
_HIGHEST_CONFIDENCE = 1.5  # clearly above the 1 that stands for full confidence
_MID_LANE_MARGIN = 0.6  # m to both lines, at which no system warns for long
_ROWS_EXAMINED = 200_000
_FEW_STEPS = 10  # it takes more than these to tell the time between rows

_DENSE_INTERVAL = 0.009  # s; readings closer than this may have their time in the wrong unit
_FEWEST_DENSE_READINGS = 20
_LATERAL_SPEED_WINDOW = 0.2  # s

HEADING_WINDOW = 2.0  # s over which the heading and the lines each give a lateral speed
_GYRO_WINDOW = 1.0  # s
_SHORTEST_GYRO_COMPARISON = 5  # s
_CONSTANT = 1e-6  # m/s²; an acceleration with a smaller standard deviation does not vary


def drive_statistics(
    samples: Columns, tracked: Columns, update_interval: float, settings: DriveSettings
) -> dict[str, float]:
    """Return the statistics of one drive.

    Those in MEDIANS are typical values, in SI units. Of them, `hurry` is a high lateral speed, and
    `heading_size` is the heading without its sign. The others add up over drives. Most count rows:
    `lane_rows` have both lines, `lines_seen` have new and trusted ones, and `mid_lane` are those
    of the latter that are far from both lines.

    Args:
        samples: All the drive's rows, as `align_signals` returns them.
        tracked: Those that were believed, as `tracked_samples` returns them.
        update_interval: The typical seconds between new readings of the lines.
        settings: They give the limits of the cleaning, and the car's width.
    """
    limits = settings.cleaning
    time = samples["time"]
    left = samples["left"]
    right = samples["right"]
    speed = samples["speed"]
    yaw_rate = samples["yaw_rate"]
    confidence = best_confidence(samples)

    has_lines = ~np.isnan(left + right)
    # An unknown confidence is NaN, which is not too low.
    seen = lines_moved(left, right) & has_lines & ~(confidence < limits.min_confidence)
    is_mid_lane = seen & (np.fmin(left, right) > settings.clearance + _MID_LANE_MARGIN)
    # Taking off the median removes a gyro's bias.
    turns_too_sharply = np.abs(speed * (yaw_rate - _median(yaw_rate))) > HARDEST_TURN
    first_tracked = _first_rows(tracked)
    return {
        "rows": len(time),
        "seconds": _seconds_logged(time, limits.max_gap),
        "update_interval": update_interval,
        "row_interval": _row_interval(time[has_lines]),
        "hurry": _high_lateral_speed(time[seen][:_ROWS_EXAMINED], left[seen][:_ROWS_EXAMINED]),
        "lane_rows": has_lines.sum(),
        "lines_seen": seen.sum(),
        "left": _median(left[seen]),
        "right": _median(right[seen]),
        "width": _median(left[seen] + right[seen]),
        **{name: _median(samples.get(name, np.empty(0))) for name in REFERENCE_LINES},
        "speed": _median(speed[speed > _SLOWEST_MOVING]),
        "too_fast": (np.abs(speed) > FASTEST_CAR).sum(),
        "too_confident": (confidence > _HIGHEST_CONFIDENCE).sum(),
        "too_sharp": turns_too_sharply.sum(),
        "signal_on": (samples["turn_signal"] > 0).sum(),
        "signal_off": (samples["turn_signal"] == 0).sum(),
        "mid_lane": is_mid_lane.sum(),
        "warned_mid_lane": _most_rows_warned(samples, is_mid_lane, limits.max_gap),
        "heading_size": _median(np.abs(samples["heading"])),
        **_gyro_against_lines(first_tracked),
        **_heading_against_lines(first_tracked),
        **speed_factors(_first_rows(samples)),
    }


def _seconds_logged(time: Floats, max_gap: float) -> float:
    steps = np.diff(time)
    return float(steps.sum(where=steps <= max_gap + JITTER))


def _first_rows(columns: Columns) -> Columns:
    return {name: values[:_ROWS_EXAMINED] for name, values in columns.items()}


def _row_interval(time: Floats) -> float:
    """Return the median seconds between rows with these times, or NaN if there are too few."""
    steps = np.diff(time)
    steps[steps <= 0] = np.nan
    return _median(steps) if len(steps) > _FEW_STEPS else np.nan


def _most_rows_warned(samples: Columns, chosen: Mask, max_gap: float) -> int:
    """Return in how many of the chosen rows the busiest logged warning system is on."""
    counts = []
    for name, values in samples.items():
        if name.startswith(WARNING_PREFIX):
            warning = forward_fill(samples["time"], values, max_gap)
            counts.append((warning[chosen] > 0).sum())
    return max(counts, default=0)


def _high_lateral_speed(time: Floats, line: Floats) -> float:
    """Return the lateral speed in m/s that is exceeded a tenth of the time.

    It is NaN unless the readings are very dense, as they seem if the time is in minutes or days.
    """
    has_time = ~np.isnan(time)
    time = time[has_time]
    line = line[has_time]
    is_dense = len(time) >= _FEWEST_DENSE_READINGS and np.median(np.diff(time)) < _DENSE_INTERVAL
    if not is_dense:
        return np.nan
    moves = line - np.interp(time - _LATERAL_SPEED_WINDOW, time, line)
    return float(np.quantile(np.abs(moves), 0.9) / _LATERAL_SPEED_WINDOW)


def _gyro_against_lines(tracked: Columns) -> dict[str, float]:
    """Return how the tracker's lateral acceleration correlates with the gyro's, and for how long.

    The correlation is multiplied by the seconds, so that those of several drives add up.
    """
    nothing = {"gyro_agreement": 0.0, "gyro_seconds": 0.0}
    time = tracked["time"]
    if len(time) < 2 or np.isnan(tracked["yaw_rate"]).all():
        return nothing
    segment_start = tracked["since"]
    turn = turning(tracked)
    # Two slopes make an acceleration of the offset. Two means delay the gyro's by just as much.
    by_tracker = lane_offset(tracked)
    by_gyro = np.nan_to_num(turn)
    for _ in range(2):
        by_tracker = trailing_slope(time, by_tracker, _GYRO_WINDOW, segment_start)
        by_gyro = trailing_mean(time, by_gyro, _GYRO_WINDOW, segment_start)

    known = (time - segment_start >= 2 * _GYRO_WINDOW) & ~np.isnan(turn)
    seconds = np.diff(time, prepend=time[0])[known].sum()
    if seconds < _SHORTEST_GYRO_COMPARISON:
        return nothing
    if min(by_tracker[known].std(), by_gyro[known].std()) < _CONSTANT:
        return nothing
    correlation = np.corrcoef(by_tracker[known], by_gyro[known])[0, 1]
    return {"gyro_agreement": correlation * seconds, "gyro_seconds": seconds}


def _heading_against_lines(tracked: Columns) -> dict[str, float]:
    """Return the variances and the covariance of the lateral speeds by the heading and the lines.

    Each is multiplied by the seconds that it covers, so that those of several drives add up.
    """
    time = tracked["time"]
    segment_start = tracked["since"]
    drift = tracked["speed"] * tracked["heading"]
    known = (time - segment_start >= HEADING_WINDOW) & ~np.isnan(drift)
    seconds = 0.0
    covariances = np.zeros((2, 2))
    if known.sum() >= 2:
        # Summing the heading's drift up to an offset lets both pass through the same smoothing.
        steps = np.diff(time, prepend=time[0])
        offset_by_heading = np.cumsum(steps * np.nan_to_num(drift))
        by_heading = trailing_slope(time, offset_by_heading, HEADING_WINDOW, segment_start)
        by_lines = trailing_slope(time, lane_offset(tracked), HEADING_WINDOW, segment_start)
        seconds = steps[known].sum()
        covariances = np.cov([by_heading[known], by_lines[known]])
    return {
        "heading_seconds": seconds,
        "heading_variance": seconds * covariances[0, 0],
        "lines_variance": seconds * covariances[1, 1],
        "heading_covariance": seconds * covariances[0, 1],
    }


def _median(values: Floats) -> float:
    """Return the median of the known values, or NaN, without a warning, if there are none."""
    known = values[~np.isnan(values)]
    return float(np.median(known, overwrite_input=True)) if len(known) else np.nan
