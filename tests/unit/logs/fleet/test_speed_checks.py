"""The logged speed, against the way that the positions show."""

import numpy as np
import pytest

from lane_departure.logs.fleet.speed_checks import speed_factors

EARTH_RADIUS = 6_371_000  # m


@pytest.mark.parametrize("latitude", [-50, -34, 0, 34, 50])
def test_a_right_speed_agrees_with_the_positions_anywhere_on_earth(latitude):
    time = np.arange(600) / 10
    absent = np.full(len(time), np.nan)
    radius_of_parallel = EARTH_RADIUS * np.cos(np.radians(latitude))
    due_east = {
        "time": time,
        "speed": np.full(len(time), 25.0),
        "latitude": np.full(len(time), float(latitude)),
        "longitude": np.degrees(25 * time / radius_of_parallel),
    }
    factors = speed_factors(due_east | {"yaw_rate": absent, "curvature": absent})
    assert factors["by_position"] == pytest.approx(1, abs=0.001)
