"""Estimates how the car moves across its lane, from the tracker, the yaw rate and the heading.

This is a Kalman filter. Its state is the offset y, the lateral speed v and the lateral acceleration
a, all relative to the lane and positive to the left. Over a time step dt, the model is:

    a = a + the change in speed * yaw rate
    y = y + dt * v
    v = exp(-dt / SPEED_FADES_IN) * v + dt * a

The tracker then measures y, and the heading, if there is one, measures v. Only *changes* of speed
times yaw rate enter the acceleration, so a gyro's bias and the steady turn of a bend both drop out,
and no road curvature is needed.
"""

from array import array
from math import isnan
from typing import NamedTuple

import numpy as np

from lane_departure.core.arrays import Floats, Mask

# These were chosen for the best prediction of the offset 1 s ahead, on training vehicles of the
# 100-Car study. The noises are densities, so the filter responds alike at any sample rate.
PROCESS_NOISE = (0.0004, 0.002, 0.06)  # of y, v and a, in m²/s, m²/s³ and m²/s⁵
TRACKER_NOISE = 0.0006  # m² s
SPEED_FADES_IN = 1.0  # s; drivers steer back, so lateral speed does not persist
FIRST_VARIANCE = (0.006, 0.05, 0.1)  # of y, v and a, in m², m²/s² and m²/s⁴
# This one was not fitted. It is about 0.1 m/s at 10 Hz, or a quarter of a degree at 80 km/h.
HEADING_NOISE = 0.001  # m²/s


class LateralState(NamedTuple):
    """The filter's estimates at each sample, in m, m/s and m/s² to the left."""

    offset: Floats
    speed: Floats
    acceleration: Floats


def lateral_state(
    time: Floats, offset: Floats, turning: Floats, drift: Floats, resumed: Mask, jumped: Mask
) -> LateralState:
    """Return the filter's estimates for each sample, from that sample and those before it.

    Args:
        time: The time of each sample in s.
        offset: The tracker's reading of the offset in m.
        turning: Speed times yaw rate in m/s², or NaN where that is unknown.
        drift: The lateral speed by the heading in m/s, or NaN where that is unknown.
        resumed: Whether tracking begins anew at each sample. The filter then starts afresh.
        jumped: Whether the lines jumped at each sample. The filter then takes the new offset, but
            keeps the car's motion.
    """
    steps = np.diff(time, prepend=time[:1])
    fades = np.exp(-steps / SPEED_FADES_IN)
    turn_changes = np.nan_to_num(np.diff(turning, prepend=np.nan))
    signals = (steps, fades, offset, turn_changes, drift, resumed, jumped)
    # An array's `.data` yields plain Python numbers, which are faster to work with than NumPy's.
    samples = zip(*(signal.data for signal in signals), strict=True)
    noise_y, noise_v, noise_a = PROCESS_NOISE
    first_yy, first_vv, first_aa = FIRST_VARIANCE
    states = array("d")

    # The matrix products are written out in one loop, which is six times as fast as 3-by-3 arrays.
    # `yy` is the variance of y, `yv` the covariance of y and v, and so on. Within each block the
    # order matters, since a line may need a value from before the block.
    y = v = a = yy = yv = ya = vv = va = aa = 0.0
    for dt, fade, measured_y, turn_change, measured_v, has_resumed, has_jumped in samples:
        if has_resumed:
            y = measured_y
            v = a = 0.0
            yy = first_yy
            vv = first_vv
            aa = first_aa
            yv = ya = va = 0.0
            states.extend((y, v, a))
            continue

        # Predict the state by the model. Its uncertainty grows by the process noise.
        a += turn_change
        y += dt * v
        v = fade * v + dt * a
        yy += dt * (2 * yv + dt * vv + noise_y)
        yv = fade * (yv + dt * vv) + dt * (ya + dt * va)
        ya += dt * va
        vv = fade * (fade * vv + 2 * dt * va) + dt * (dt * aa + noise_v)
        va = fade * va + dt * aa
        aa += dt * noise_a

        if has_jumped:
            y = measured_y
            yy = first_yy
            yv = ya = 0.0
        else:
            # Correct the state by the tracker's offset. A gain says how much of the error to add.
            error = measured_y - y
            error_variance = yy + TRACKER_NOISE / dt
            gain_y = yy / error_variance
            gain_v = yv / error_variance
            gain_a = ya / error_variance
            y += gain_y * error
            v += gain_v * error
            a += gain_a * error
            vv -= gain_v * yv
            va -= gain_v * ya
            aa -= gain_a * ya
            yy -= gain_y * yy
            yv -= gain_y * yv
            ya -= gain_y * ya

        if not isnan(measured_v):
            # Correct it in the same way by the lateral speed that the heading implies.
            error = measured_v - v
            error_variance = vv + HEADING_NOISE / dt
            gain_y = yv / error_variance
            gain_v = vv / error_variance
            gain_a = va / error_variance
            y += gain_y * error
            v += gain_v * error
            a += gain_a * error
            yy -= gain_y * yv
            ya -= gain_y * va
            aa -= gain_a * va
            yv -= gain_v * yv
            vv -= gain_v * vv
            va -= gain_v * va
        states.extend((y, v, a))

    # The states lie one after another: y, v, a, y, v, a, ...
    offsets, speeds, accelerations = np.frombuffer(states).reshape(-1, 3).T
    return LateralState(offsets, speeds, accelerations)
