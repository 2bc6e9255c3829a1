"""Crossings, against the true path that a sensor saw."""

from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from lane_departure.logs.settings import Simulation
from lane_departure.logs.simulation.simulator import simulate_drive, true_drive
from support.logs import driven
from support.true_drives import (
    crossings,
    drifts,
    many,
    rates,
    seeds,
    seen,
    sensors,
    signs,
    there_and_back,
)


@many
@given(sensors, drifts, signs, st.lists(st.floats(0.1, 0.7), min_size=1, max_size=3), seeds)
def test_every_true_excursion_is_found_once(sensor, drift, sign, depths, seed):
    path = there_and_back(depths, drift, sign)
    found = crossings(seen(path, sensor, seed))
    true = path.excursions()
    assert found["side"].tolist() == true["side"].tolist()
    assert (np.abs(found["time"].to_numpy() - true["time"]) * drift < 0.08).all()


@many
@given(sensors, drifts, st.floats(-0.4, 0.4), st.floats(0.1, 1.6), seeds)
def test_a_dropout_at_the_line_loses_no_excursion(sensor, drift, shift, seconds, seed):
    path = there_and_back([0.6], drift)
    middle = path.excursions()["time"][0] + shift
    sensor = replace(sensor, dropouts=[(middle - seconds / 2, middle + seconds / 2)])
    found = driven(seen(path, sensor, seed)).excursions
    assert len(found) == 1
    assert found["counted"][0] or (found["in_doubt"][0] and seconds > 0.4)


@many
@given(sensors, signs, seeds)
def test_a_car_that_stays_8_cm_inside_makes_no_crossing(sensor, sign, seed):
    assert crossings(seen(there_and_back([-0.08], 0.3, sign, stay=30), sensor, seed)).empty


@many
@given(sensors, st.sampled_from([0, 0.02, 0.05]), st.floats(1, 6), seeds)
def test_a_car_that_rides_the_line_departs_once(sensor, depth, period, seed):
    path = there_and_back([depth], 0.3, stay=20)
    path = replace(path, position=path.position + 0.03 * np.sin(2 * np.pi * path.time / period))
    sensor = replace(sensor, step=min(sensor.step, 0.05))
    assert len(crossings(seen(path, sensor, seed))) == 1


@settings(max_examples=15)
@given(rates, seeds)
def test_each_deep_excursion_of_a_simulated_driver_is_counted_or_listed(rate, seed):
    simulation = Simulation(duration=240, rate=rate, noise=0.014, wander=0.014, seed=seed)
    path, _ = true_drive(simulation)
    true = path.excursions()
    found = driven(simulate_drive(simulation)).excursions
    for each in true.query("closest <= -0.1").itertuples():
        assert ((found["time"] <= each.end + 0.5) & (found["end"] >= each.time - 3)).any()
    nearest = np.minimum(*path.margins(path.time, 1.8).values())
    for each in found.query("counted").itertuples():
        assert nearest[(path.time >= each.time) & (path.time <= each.end)].min() < 0.05
