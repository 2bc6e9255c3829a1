"""The outcomes of alarms, against the true path that a sensor saw."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from lane_departure.logs.recordings.files import LogFile
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.sides import LEFT, RIGHT
from lane_departure.logs.simulation.sensor import Sensor
from lane_departure.logs.simulation.true_paths import TruePath
from lane_departure.warning.alarms import System
from lane_departure.warning.events import events_of
from lane_departure.warning.replay import replay
from lane_departure.warning.system_runs import logged_system_runs
from support.logs import driven
from support.true_drives import (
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
@given(sensors, drifts, signs, st.sampled_from([1.4, 0.9, 0.1, -0.3]), seeds)
def test_a_logged_warning_gets_the_outcome_and_lead_that_it_truly_had(
    sensor, drift, sign, lead, seed
):
    if sensor.step or drift < 0.2:  # The crossing's time is then too uncertain to tell these apart.
        sensor = replace(sensor, step=0)
        drift = 0.3
    log = seen(there_and_back([0.5, 0.5], drift, sign), sensor, seed, warning=lead * drift)
    events = events_of(next(logged_system_runs(driven(log))))
    assert events["outcome"].tolist() == 2 * ["timely" if lead > 0.5 else "late"]
    assert events["lead"].tolist() == pytest.approx([lead, lead], abs=0.1 + 0.05 / drift)


@many
@given(sensors, signs, seeds)
def test_a_warning_without_a_crossing_on_its_side_is_false(sensor, sign, seed):
    near_miss = seen(there_and_back([-0.2], 0.3, sign), sensor, seed, warning=0.3)
    swapped = seen(there_and_back([0.4], 0.3, sign), sensor, seed, 0.3, sides=(RIGHT, LEFT))
    for log, expected in ((near_miss, ["false_alarm"]), (swapped, ["false_alarm", "missed"])):
        assert events_of(next(logged_system_runs(driven(log))))["outcome"].tolist() == expected


@pytest.mark.parametrize(
    ("position", "seconds", "outcome"),
    [(0, 1.2, "false_alarm"), (0, 4, "unverifiable"), (0.7, 1.2, "unverifiable")],
)
def test_a_beep_while_blind_is_false_only_if_no_crossing_was_possible(position, seconds, outcome):
    path = TruePath.through({0: position, 30: position})
    log = seen(path, Sensor(noise=0.003, dropouts=[(10, 10 + seconds)]))
    log["warning:car"] = LEFT * log["time"].between(10.1, 10.5)
    assert events_of(next(logged_system_runs(driven(log))))["outcome"].tolist() == [outcome]


@settings(max_examples=10)
@given(rates, signs, seeds)
def test_a_replayed_rule_has_the_lead_that_the_true_path_gives_it(
    tmp_path_factory, rate, sign, seed
):
    file = tmp_path_factory.mktemp("replay") / "new.csv"
    path = there_and_back([0.4, -0.2, 0.4], 0.3, sign)
    seen(path, Sensor(rate, 0.005), seed).to_csv(file, index=False)
    at_30_cm = System("margin", "m", threshold=expit(-0.3 / 0.15))
    events = replay(at_30_cm, [LogFile(str(file), "new")], {}, DriveSettings(), "own").events
    assert events["outcome"].tolist() == ["timely", "false_alarm", "timely"]
    assert events["time"][::2].tolist() == pytest.approx(path.excursions()["time"], abs=0.05)
    assert events["lead"][::2].tolist() == pytest.approx([0.95, 0.95], abs=0.12)
