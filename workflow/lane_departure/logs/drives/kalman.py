"""Estimate how the car moves across its lane, from the tracker, the yaw rate and the heading.

The state is offset, lateral speed and lateral acceleration, all relative to the lane and positive
to the left. Only *changes* of speed times yaw rate enter the acceleration, so a gyro's bias and
the steady turn of a bend both drop out, and no road curvature is needed.
"""

from array import array

import numpy as np

from lane_departure.core.arrays import Floats, Mask

# Chosen for the best prediction of the offset 1 s ahead, on training vehicles of the 100-Car
# study. All are densities, so the filter responds alike at any sample rate.
PROCESS_NOISE = (0.0004, 0.002, 0.06)  # m²/s, m²/s³, m²/s⁵
TRACKER_NOISE = 0.0006  # m² s
SPEED_FADES_IN = 1.0  # s; drivers steer back, so lateral speed does not persist
FIRST_VARIANCE = (0.006, 0.05, 0.1)
# Not fitted: about 0.1 m/s at 10 Hz, or a quarter of a degree at 80 km/h.
HEADING_NOISE = 0.001  # m²/s


def lateral_state(
    time: Floats, offset: Floats, turning: Floats, drift: Floats, resumed: Mask, jumped: Mask
) -> Floats:
    """One row of offset, speed and acceleration for each sample, from it and those before it.

    `turning` is speed times yaw rate, and `drift` the lateral speed by the heading; NaN where
    unknown. The filter starts afresh where tracking has `resumed`. Where the lines `jumped` it
    takes the new offset but keeps the car's motion.
    """
    steps = np.diff(time, prepend=time[:1])
    steered = np.nan_to_num(np.diff(turning, prepend=np.nan))
    signals = (steps, np.exp(-steps / SPEED_FADES_IN), offset, steered, drift, resumed, jumped)
    noise_y, noise_v, noise_a = PROCESS_NOISE
    states = array("d")
    # Written out in plain numbers, which is six times as fast as 3-by-3 arrays. `yv` is the
    # covariance of the offset y and the speed v, and so on.
    y = v = a = yy = yv = ya = vv = va = aa = 0.0
    for dt, fade, seen, steer, seen_v, afresh, jump in zip(*(s.data for s in signals), strict=True):
        if afresh:
            y = seen
            v = 0.0
            a = 0.0
            yv = 0.0
            ya = 0.0
            va = 0.0
            yy, vv, aa = FIRST_VARIANCE
        else:
            a += steer
            y = y + dt * v
            v = fade * v + dt * a
            yy += dt * (2 * yv + dt * vv + noise_y)
            yv = fade * (yv + dt * vv) + dt * (ya + dt * va)
            ya = ya + dt * va
            vv = fade * (fade * vv + 2 * dt * va) + dt * (dt * aa + noise_v)
            va = fade * va + dt * aa
            aa = aa + dt * noise_a
            if jump:
                y = seen
                yy = FIRST_VARIANCE[0]
                yv = 0.0
                ya = 0.0
            else:
                spread = yy + TRACKER_NOISE / dt
                miss = seen - y
                to_y = yy / spread
                to_v = yv / spread
                to_a = ya / spread
                y = y + to_y * miss
                v = v + to_v * miss
                a = a + to_a * miss
                vv = vv - to_v * yv
                va = va - to_v * ya
                aa = aa - to_a * ya
                yy = yy - to_y * yy
                yv = yv - to_y * yv
                ya = ya - to_y * ya
            if seen_v == seen_v:
                spread = vv + HEADING_NOISE / dt
                miss = seen_v - v
                to_y = yv / spread
                to_v = vv / spread
                to_a = va / spread
                y = y + to_y * miss
                v = v + to_v * miss
                a = a + to_a * miss
                yy = yy - to_y * yv
                ya = ya - to_y * va
                aa = aa - to_a * va
                yv = yv - to_v * yv
                vv = vv - to_v * vv
                va = va - to_v * va
        states.extend((y, v, a))
    return np.frombuffer(states).reshape(-1, 3)
