"""Computes what can be known at each sample, from that sample and earlier ones.

A departure to the right mirrors one to the left, so every signed feature points towards the
*near* line: the one on the side of the lane that the car is on, or is about to be on.
"""

from typing import NamedTuple

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.logs.drives.kalman import lateral_state
from lane_departure.logs.drives.signals import forward_fill
from lane_departure.logs.drives.timeline import last_time, trailing_mean, trailing_slope
from lane_departure.logs.units import METRES_PER_KM

FEATURES = (
    "offset",  # m from the lane's centre
    "curvature",  # 1/km; of the car's path if the log has none
    "line_confidence",  # of the near line
    "margin",  # m from the car's edge to the near line
    "lateral_speed",  # m/s, filtered
    "lateral_acceleration",  # m/s², filtered
    "time_to_crossing",  # s
    "near_line_slope",  # m/s over the last second, by that line alone
    "far_line_slope",  # the same by the other line
    "tracker_noise",  # m
    "tracker_surprise",  # m by which the offset is ahead of the filter's
    "margin_to_noise",  # the margin expected shortly, in units of tracker noise
    "steering",  # m/s² of turning, beyond that of the last 2 s
    "steering_activity",  # the mean size of `steering` over 3 s
    "lane_width",  # m
    "speed",  # m/s
    "heading",  # m/s towards the line that the logged heading implies
)

# The classic rules use the offset's change (m/s, to the left). This maps the name of each such
# column to the seconds over which it is measured.
SLOPES = {f"slope_{window:g}s": window for window in (0.3, 0.5, 0.75, 1.0, 1.5, 2.0)}

LONGEST_TIME_TO_CROSSING = 5.0  # s
HARDEST_TURN = 7.0  # m/s²; more is a faulty gyro, not driving
_TURN_MAX_AGE = 1.0  # s for which the last good reading stands in for a missing or absurd one
_SIDE_LOOKAHEAD = 0.4  # s; the near line is on the side that the car will be on by then
_MARGIN_LOOKAHEAD = 0.6  # s
_LINE_SLOPE_WINDOW = 1.0  # s

_NOISE_TREND_WINDOW = 0.5  # s; noise is how far a line strays from its mean over this time
_NOISE_WINDOW = 2.0  # s over which that is averaged
_NOISE_FLOOR = 0.08  # m

_BIAS_SLOPE_WINDOW = 0.5  # s over which the lines give a lateral speed to compare with the heading
_BIAS_WINDOW = 20.0  # s over which the difference is averaged

_RECENT_TURN_WINDOW = 0.3  # s
_USUAL_TURN_WINDOW = 2.0  # s
_ACTIVITY_WINDOW = 3.0  # s
_STEADY_TURN_WINDOW = 1.0  # s
_SLOWEST_FOR_CURVATURE = 1  # m/s; this keeps the curvature from a division by 0


class _Steering(NamedTuple):
    """The car's turning at each sample, in m/s² to the left, or NaN where the gyro is unknown."""

    sudden: Floats
    """The recent turning, less the usual."""
    activity: Floats
    """The mean size of the sudden turning."""


def lane_offset(lines: Columns) -> Floats:
    """Return the metres to the left of the lane's centre, from `left` and `right` in `lines`."""
    offset: Floats = (lines["right"] - lines["left"]) / 2
    return offset


def turning(tracked: Columns) -> Floats:
    """Return the car's acceleration to the left at each `tracked` sample, by the gyro, in m/s².

    It is NaN where that is unknown or absurd.
    """
    acceleration = tracked["speed"] * tracked["yaw_rate"]
    return np.where(np.abs(acceleration) <= HARDEST_TURN, acceleration, np.nan)


def time_to_crossing(margin: Floats, approach: Floats) -> Floats:
    """Return the seconds until each `margin` (m) is used up at the speed `approach` (m/s).

    The result is infinity where the margin is not shrinking.
    """
    never = np.full(len(margin), np.inf)
    seconds: Floats = np.divide(margin.clip(min=0), approach, out=never, where=approach > 0)
    return seconds


def features(tracked: Columns, wanted: Mask) -> Columns:
    """Return FEATURES, `side` and SLOPES at the `wanted` ones of the `tracked` samples.

    `side` is 1 where the near line is the left one, and else -1. The samples that are not wanted
    still go into the features of later ones.
    """
    if not wanted.any():
        return dict.fromkeys((*FEATURES, "side", *SLOPES), np.empty(0))
    time = tracked["time"]
    segment_start = tracked["since"]
    left = tracked["left"]
    right = tracked["right"]
    jumped = tracked["jumped"]
    resumed = _has_resumed(tracked)

    # These all point to the left.
    offset = lane_offset(tracked)
    turn = forward_fill(time, turning(tracked), _TURN_MAX_AGE)
    drift_by_heading = _drift_by_heading(tracked, offset)
    drift_by_left = trailing_slope(time, -left, _LINE_SLOPE_WINDOW, segment_start)
    drift_by_right = trailing_slope(time, right, _LINE_SLOPE_WINDOW, segment_start)
    filtered = lateral_state(time, offset, turn, drift_by_heading, resumed, jumped)
    steering = _steering(time, turn, _earliest_turn(tracked, turn))

    # Multiplying by `side` makes a value point to the near line instead.
    left_is_near = offset + _SIDE_LOOKAHEAD * filtered.speed > 0
    side = np.where(left_is_near, 1.0, -1.0)
    lateral_speed = side * filtered.speed
    margin = np.where(left_is_near, tracked["margin_left"], tracked["margin_right"])
    confidence = np.where(left_is_near, tracked["confidence_left"], tracked["confidence_right"])
    noise = _line_noise(time, left, segment_start) + _line_noise(time, right, segment_start)
    columns = {
        "offset": side * offset,
        "curvature": side * road_curvature(tracked),
        "line_confidence": confidence.clip(0, 1),
        "margin": margin,
        "lateral_speed": lateral_speed,
        "lateral_acceleration": side * filtered.acceleration,
        "time_to_crossing": time_to_crossing(margin, lateral_speed).clip(
            max=LONGEST_TIME_TO_CROSSING
        ),
        "near_line_slope": side * np.where(left_is_near, drift_by_left, drift_by_right),
        "far_line_slope": side * np.where(left_is_near, drift_by_right, drift_by_left),
        "tracker_noise": noise,
        "tracker_surprise": side * (offset - filtered.offset),
        "margin_to_noise": (margin - _MARGIN_LOOKAHEAD * lateral_speed) / (_NOISE_FLOOR + noise),
        "steering": side * steering.sudden,
        "steering_activity": steering.activity,
        "lane_width": left + right,
        "speed": tracked["speed"],
        "heading": side * drift_by_heading,
        "side": side,
    }
    for name, window in SLOPES.items():
        columns[name] = trailing_slope(time, offset, window, segment_start)
    return {name: column[wanted] for name, column in columns.items()}


def _line_noise(time: Floats, line: Floats, segment_start: Floats) -> Floats:
    """Return how far a line has lately strayed from its own moving average, in m."""
    trend = trailing_mean(time, line, _NOISE_TREND_WINDOW, segment_start)
    return trailing_mean(time, np.abs(line - trend), _NOISE_WINDOW, segment_start)


def road_curvature(tracked: Columns) -> Floats:
    """Return the curvature at each `tracked` sample, in 1/km to the left.

    It is the logged one, or else that of the car's own path over the last second.
    """
    time = tracked["time"]
    curvature = tracked["curvature"]
    if np.isnan(curvature).any() and not np.isnan(tracked["yaw_rate"]).all():
        turn = forward_fill(time, turning(tracked), _TURN_MAX_AGE)
        earliest = _earliest_turn(tracked, turn)
        steady_turn = trailing_mean(time, np.nan_to_num(turn), _STEADY_TURN_WINDOW, earliest)
        of_path = steady_turn / tracked["speed"].clip(min=_SLOWEST_FOR_CURVATURE) ** 2
        curvature = np.where(np.isnan(curvature) & ~np.isnan(turn), of_path, curvature)
    return np.asarray(curvature * METRES_PER_KM)


def _has_resumed(tracked: Columns) -> Mask:
    """Return whether tracking begins anew at each sample, after a gap and not by a jump."""
    return np.asarray((tracked["since"] == tracked["time"]) & ~tracked["jumped"])


def _drift_by_heading(tracked: Columns, offset: Floats) -> Floats:
    """Return the lateral speed by the heading, less the bias of a camera that is mounted askew."""
    time = tracked["time"]
    heading = tracked["heading"]
    if np.isnan(heading).all():
        return heading
    by_heading = tracked["speed"] * np.sin(heading)
    by_lines = trailing_slope(time, offset, _BIAS_SLOPE_WINDOW, tracked["since"])
    excess = np.nan_to_num(by_heading - by_lines)
    drive_start = np.full(len(time), time[0])
    mean_excess = trailing_mean(time, excess, _BIAS_WINDOW, drive_start)
    # The correction starts at nothing, and grows as the window fills.
    share_of_window = np.minimum(time - time[0], _BIAS_WINDOW) / _BIAS_WINDOW
    return np.asarray(by_heading - mean_excess * share_of_window)


def _earliest_turn(tracked: Columns, turn: Floats) -> Floats:
    """Return how far back a mean of `turn` may reach: over neither a gap nor an unknown value."""
    is_unknown = np.isnan(turn)
    follows_unknown = np.append(True, is_unknown[:-1])
    return last_time(tracked["time"], _has_resumed(tracked) | is_unknown | follows_unknown)


def _steering(time: Floats, turn: Floats, earliest: Floats) -> _Steering:
    """Return averages of `turn`, which reach back no further than the `earliest` times."""
    nan_if_unknown = np.where(np.isnan(turn), np.nan, 0)
    turn = np.nan_to_num(turn)
    recent = trailing_mean(time, turn, _RECENT_TURN_WINDOW, earliest)
    usual = trailing_mean(time, turn, _USUAL_TURN_WINDOW, earliest)
    sudden = recent - usual
    activity = trailing_mean(time, np.abs(sudden), _ACTIVITY_WINDOW, earliest)
    return _Steering(sudden + nan_if_unknown, activity + nan_if_unknown)
