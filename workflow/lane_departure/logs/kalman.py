"""Estimate how the car moves across its lane, from the tracker and the yaw rate.

The state is offset, lateral speed and lateral acceleration, all relative to the lane and positive
to the left. Only *changes* of speed times yaw rate enter the acceleration, so a gyro's bias and
the steady turn of a bend both drop out, and no road curvature is needed.
"""

import numpy as np

from lane_departure.core.arrays import Floats, Mask

# Chosen for the best prediction of the offset 1 s ahead, on training vehicles of the 100-Car
# study. All are densities, so the filter responds alike at any sample rate.
PROCESS_NOISE = np.diag([0.0004, 0.002, 0.06])  # m²/s, m²/s³, m²/s⁵
TRACKER_NOISE = 0.0006  # m² s
SPEED_FADES_IN = 1.0  # s; drivers steer back, so lateral speed does not persist
FIRST_VARIANCE = np.diag([0.006, 0.05, 0.1])


def lateral_state(
    time: Floats, offset: Floats, turning: Floats, resumed: Mask, jumped: Mask
) -> Floats:
    """One row of offset, speed and acceleration for each sample, from it and those before it.

    `turning` is speed times yaw rate, NaN where unknown. The filter starts afresh where tracking
    has `resumed`. Where the lines `jumped` it takes the new offset but keeps the car's motion.
    """
    steps = np.diff(time, prepend=time[:1])
    steered = np.nan_to_num(np.diff(turning, prepend=np.nan))
    transitions = np.tile(np.eye(3), (len(time), 1, 1))
    transitions[:, 0, 1] = transitions[:, 1, 2] = steps
    transitions[:, 1, 1] = np.exp(-steps / SPEED_FADES_IN)

    states = np.empty((len(time), 3))
    state, variance = np.zeros(3), FIRST_VARIANCE
    for index, (step, transition) in enumerate(zip(steps.tolist(), transitions, strict=True)):
        if resumed[index]:
            state, variance = np.array([offset[index], 0, 0]), FIRST_VARIANCE
        else:
            state[2] += steered[index]
            state = transition @ state
            variance = transition @ variance @ transition.T + PROCESS_NOISE * step
            if jumped[index]:
                state[0] = offset[index]
                variance[0, :] = variance[:, 0] = FIRST_VARIANCE[0]
            else:
                gain = variance[0] / (variance[0, 0] + TRACKER_NOISE / step)
                state += gain * (offset[index] - state[0])
                variance -= gain[:, None] * variance[0]
        states[index] = state
    return states
