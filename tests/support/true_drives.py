"""Synthetic drives whose true path is known, and the sensors that see them."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from lane_departure.logs.sides import LEFT, RIGHT
from lane_departure.logs.simulation.sensor import Sensor
from lane_departure.logs.simulation.true_paths import TruePath
from support.logs import driven

LINE = 0.9  # the position at which a car of 1.8 m touches the left line of a lane of 3.6 m
many = settings(max_examples=60)
seeds = st.integers(0, 10_000)
signs = st.sampled_from([1, -1])
drifts = st.sampled_from([0.1, 0.2, 0.3, 0.5])
rates = st.sampled_from([10, 25, 50, 100, 200])
sensors = st.one_of(
    st.builds(Sensor, rates, noise=st.sampled_from([0.003, 0.01, 0.02])),
    st.builds(Sensor, rates, noise=st.just(0.003), wander=st.sampled_from([0.01, 0.02])),
    st.builds(Sensor, rates, noise=st.just(0.014), wander=st.just(0.014)),
    st.builds(Sensor, rates, st.sampled_from([0, 0.02]), step=st.sampled_from([0.02, 0.05, 0.1])),
)


def there_and_back(depths, drift, sign=1, stay=0.3):
    """From the lane's centre to each depth beyond the line, and back."""
    corners = {0: 0}
    time = 6.0
    for depth in depths:
        way = (LINE + depth) / drift
        out = sign * (LINE + depth)
        corners |= {time: 0, time + way: out, time + way + stay: out, time + 2 * way + stay: 0}
        time += 2 * way + stay + 4
    return TruePath.through(corners | {time + 2: 0})


def seen(path, sensor, seed=0, warning=None, seconds=1.0, sides=(LEFT, RIGHT), speed=19.5):
    log = sensor.observe(path, np.random.default_rng(seed)).assign(speed=speed)
    if warning is not None:
        left, right = path.warning(log["time"].to_numpy(), warning, seconds).values()
        log["warning:car"] = sides[0] * left + sides[1] * right
    return log


def crossings(log):
    return driven(log).excursions.query("counted")
