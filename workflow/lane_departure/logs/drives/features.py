"""What can be known at each sample, from that sample and earlier ones.

A departure to the right mirrors one to the left, so every signed feature points towards the
*near* line: the one on the side of the lane that the car is on, or is about to be on.
"""

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.logs.drives.kalman import lateral_state
from lane_departure.logs.drives.signals import forward_fill
from lane_departure.logs.drives.timeline import last_time, trailing_mean, trailing_slope

FEATURES = (
    "offset",  # m from the lane's centre
    "curvature",  # 1/km; of the car's path if the log has none
    "line_confidence",  # of the near line
    "margin",  # m from the car's edge to the near line
    "lateral_speed",  # m/s, filtered
    "lateral_acceleration",  # m/s², filtered
    "time_to_crossing",  # s
    "near_line_slope",  # m/s over the last second, by that line alone
    "far_line_slope",
    "tracker_noise",  # m
    "tracker_surprise",  # m by which the offset is ahead of the filter's
    "margin_to_noise",  # the margin expected shortly, in units of tracker noise
    "steering",  # m/s² of turning, beyond that of the last 2 s
    "steering_activity",  # its mean size over 3 s
    "lane_width",  # m
    "speed",  # m/s
    "heading",  # m/s towards the line that the logged heading implies
)

# The offset's change (m/s, to the left) over windows of so many seconds, for the classic rules.
SLOPES = {f"slope_{window:g}s": window for window in (0.3, 0.5, 0.75, 1.0, 1.5, 2.0)}

LONGEST_TIME_TO_CROSSING = 5.0  # s
HARDEST_TURN = 7.0  # m/s²; more is a faulty gyro, not driving
_SIDE_LOOKAHEAD = 0.4  # s
_MARGIN_LOOKAHEAD = 0.6  # s
_BIAS_WINDOW = 20.0  # s
_NOISE_FLOOR = 0.08  # m


def lane_offset(track: Columns) -> Floats:
    """Metres to the left of the lane's centre."""
    offset: Floats = (track["right"] - track["left"]) / 2
    return offset


def turning(track: Columns) -> Floats:
    """The car's acceleration to the left by the gyro; NaN where that is unknown or absurd."""
    acceleration = track["speed"] * track["yaw_rate"]
    return np.where(np.abs(acceleration) <= HARDEST_TURN, acceleration, np.nan)


def time_to_crossing(margin: Floats, approach: Floats) -> Floats:
    """Seconds until the margin is used up at this speed; infinity if it is not shrinking."""
    never = np.full(len(margin), np.inf)
    seconds: Floats = np.divide(margin.clip(min=0), approach, out=never, where=approach > 0)
    return seconds


def features(track: Columns, wanted: Mask) -> Columns:
    """FEATURES, SLOPES and `side`, which is 1 where the near line is the left one, else -1.

    Every sample is used, but only the `wanted` ones are given.
    """
    if not wanted.any():
        return dict.fromkeys((*FEATURES, "side", *SLOPES), np.empty(0))
    time, segment_start, left, right, speed = (
        track[name] for name in ("time", "since", "left", "right", "speed")
    )
    jumped = track["jumped"]
    resumed = (segment_start == time) & ~jumped
    offset = lane_offset(track)
    turn = forward_fill(time, turning(track), 1.0)  # over an absurd reading
    by_heading = _drift_by_heading(track, offset)
    filtered, drift, acceleration = lateral_state(time, offset, turn, by_heading, resumed, jumped).T
    side = np.where(offset + _SIDE_LOOKAHEAD * drift > 0, 1.0, -1.0)

    def near(quantity: str) -> Floats:
        return np.where(side > 0, track[f"{quantity}_left"], track[f"{quantity}_right"])

    margin = near("margin")
    by_left, by_right = (trailing_slope(time, line, 1.0, segment_start) for line in (-left, right))
    noise = sum(
        trailing_mean(
            time, np.abs(line - trailing_mean(time, line, 0.5, segment_start)), 2.0, segment_start
        )
        for line in (left, right)
    )
    steering, activity, steady_turn = _steering(time, turn, last_time(time, resumed))
    curvature = track["curvature"]
    curvature = np.where(np.isnan(curvature), steady_turn / speed.clip(min=1) ** 2, curvature)
    columns = {
        "offset": side * offset,
        "curvature": side * curvature * 1000,
        "line_confidence": near("confidence").clip(0, 1),
        "margin": margin,
        "lateral_speed": side * drift,
        "lateral_acceleration": side * acceleration,
        "time_to_crossing": time_to_crossing(margin, side * drift).clip(
            max=LONGEST_TIME_TO_CROSSING
        ),
        "near_line_slope": side * np.where(side > 0, by_left, by_right),
        "far_line_slope": side * np.where(side > 0, by_right, by_left),
        "tracker_noise": noise,
        "tracker_surprise": side * (offset - filtered),
        "margin_to_noise": (margin - _MARGIN_LOOKAHEAD * side * drift) / (_NOISE_FLOOR + noise),
        "steering": side * steering,
        "steering_activity": activity,
        "lane_width": left + right,
        "speed": speed,
        "heading": side * by_heading,
        "side": side,
        **{
            name: trailing_slope(time, offset, window, segment_start)
            for name, window in SLOPES.items()
        },
    }
    return {name: column[wanted] for name, column in columns.items()}


def _drift_by_heading(track: Columns, offset: Floats) -> Floats:
    """Lateral speed by the heading, less what a camera that is mounted askew adds to it."""
    time, segment_start, heading = (track[name] for name in ("time", "since", "heading"))
    if np.isnan(heading).all():
        return heading
    drift = track["speed"] * np.sin(heading)
    excess = np.nan_to_num(drift - trailing_slope(time, offset, 0.5, segment_start))
    # Summed over the whole window, so that the correction starts at nothing and grows.
    seen = np.minimum(time - time[0], _BIAS_WINDOW) / _BIAS_WINDOW
    bias = trailing_mean(time, excess, _BIAS_WINDOW, np.full(len(time), time[0])) * seen
    return np.asarray(drift - bias)


def _steering(time: Floats, turn: Floats, segment_start: Floats) -> tuple[Floats, Floats, Floats]:
    """Recent turning beyond the steady part, its mean size, and the mean turning over 1 s."""
    unknown = np.isnan(turn)
    segment_start = np.maximum(
        segment_start, last_time(time, unknown | np.append(True, unknown[:-1]))
    )
    turn = np.nan_to_num(turn)
    sudden = trailing_mean(time, turn, 0.3, segment_start) - trailing_mean(
        time, turn, 2.0, segment_start
    )
    activity = trailing_mean(time, np.abs(sudden), 3.0, segment_start)
    steady = trailing_mean(time, turn, 1.0, segment_start)
    blank = np.where(unknown, np.nan, 0)
    return sudden + blank, activity + blank, steady + blank
