"""Crossings, outcomes, verdicts and the replay, against the true path that a sensor saw."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from lane_departure.logs.recordings.files import LogFile
from lane_departure.logs.settings import DriveSettings, Simulation, Standard
from lane_departure.logs.sides import LEFT, RIGHT
from lane_departure.logs.simulation.sensor import Sensor
from lane_departure.logs.simulation.simulator import simulate_drive, true_drive
from lane_departure.logs.simulation.true_paths import TruePath
from lane_departure.warning.alarms import System
from lane_departure.warning.events import events_of
from lane_departure.warning.replay import replay
from lane_departure.warning.standard import against_standard, coverage
from lane_departure.warning.system_runs import logged_system_runs
from logs import driven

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


def verdicts(log, **options):
    driving = driven(log, DriveSettings(**options))
    return against_standard(logged_system_runs(driving), driving, Standard())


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


@many
@given(sensors, drifts, signs, st.sampled_from([0.6, 0.3, 0, -0.18, -0.42, -2]), seeds)
def test_the_verdict_follows_the_true_margin_at_the_onset(sensor, drift, sign, onset, seed):
    log = seen(there_and_back([0.6], drift, sign), sensor, seed, onset, seconds=0.3)
    (row,) = verdicts(log).itertuples()
    assert row.reason == ("in_time" if onset > -0.3 else "late" if onset > -1 else "silent")
    assert row.passed == (row.verdict == "passed") == (onset > -0.3)
    if onset > -1:
        assert row.margin_at_onset == pytest.approx(onset, abs=0.11)


@many
@given(sensors, drifts, st.sampled_from([0.25, 0.1, -0.15, -0.25]), st.booleans(), seeds)
def test_a_run_on_which_the_lines_are_lost_has_one_row_and_passes_only_if_warned_before(
    sensor, drift, lost_at, warned, seed
):
    path = there_and_back([0.6], drift)
    blind = path.time[path.position > LINE - lost_at]
    sensor = replace(sensor, dropouts=[(blind[0], blind[-1])])
    table = verdicts(seen(path, sensor, seed, lost_at + (0.2 if warned else -0.15), 0.3))
    assert table["verdict"].tolist() == ["passed" if warned else "not_judged"]


@pytest.mark.parametrize(
    ("reason", "depth", "drift", "options"),
    [
        ("wrong_side", 0.6, 0.3, {"sides": (RIGHT, LEFT)}),
        ("in_time", 0.6, 0.3, {"sides": (3, 3)}),
        ("turned_back", 0.2, 0.3, {}),
        ("drift", 0.6, 0.7, {}),
        ("drift", 0.6, 0.06, {}),
        ("speed", 0.6, 0.3, {"speed": 15}),
        ("speed", 0.6, 0.3, {"speed": 3}),
    ],
)
def test_each_approach_has_its_reason(reason, depth, drift, options):
    log = seen(there_and_back([depth], drift), Sensor(50, 0.003), warning=0.1, **options)
    elsewhere = seen(TruePath.through({0: 0, 9: 0.1}), Sensor(), warning=0).assign(drive="b")
    table = verdicts(pd.concat([log.assign(drive="a"), elsewhere]))
    assert table["reason"].tolist() == [reason]


@pytest.mark.parametrize(
    ("lines", "seconds", "onset"),
    [(["left", "right"], 0.9, -0.36), (["left"], 1.8, -0.45), (["left"], 3.7, -2)],
)
def test_a_frozen_line_passes_no_late_warning_and_hides_no_run(lines, seconds, onset):
    path = there_and_back([0.6], 0.3)
    log = seen(path, Sensor(50, 0.003), warning=onset)
    start = path.excursions()["time"][0] + 0.4
    log.loc[log["time"].between(start, start + seconds), lines] = np.nan
    assert verdicts(log.ffill())["verdict"].isin(["failed", "not_judged"]).tolist() == [True]


def test_a_run_that_was_driven_blind_or_without_a_reading_of_the_warning_is_not_judged():
    path = there_and_back([0.6, 0.6, 0.6], 0.3)
    _, second, third = path.excursions()["time"]
    log = seen(path, Sensor(50, 0.003, dropouts=[(second - 3.5, second + 8)]), warning=0)
    log.loc[log["time"].between(third - 2, third + 2), "warning:car"] = np.nan
    assert verdicts(log)["reason"].tolist() == ["in_time", "never_seen", "not_logged"]


def test_a_blip_of_noise_does_not_take_the_warning_from_its_approach():
    log = seen(there_and_back([0.6], 0.3), Sensor(100, 0.003), warning=0.5, seconds=0.3)
    log.loc[(log["left"] < LINE + 0.07).idxmax(), "left"] = LINE - 0.01
    assert verdicts(log)["verdict"].tolist() == ["passed"]


def test_a_beep_before_the_approach_began_is_not_its_warning():
    log = seen(there_and_back([0.6], 0.3), Sensor(50, 0.003))
    assert verdicts(log.assign(**{"warning:car": 3 * log["time"].between(3, 4)}))["passed"][0] == 0


@pytest.mark.parametrize(("signal", "reason"), [(LEFT, "silent"), (RIGHT, "intended")])
def test_a_turn_signal_excuses_only_its_own_side(signal, reason):
    log = seen(there_and_back([0.6], 0.3, sign=-1), Sensor(50, 0.003), warning=-2)
    log["turn_signal"] = signal * log["time"].between(6, 7)
    assert verdicts(log)["reason"].tolist() == [reason]


def test_the_margin_is_measured_to_the_markings_inner_side():
    log = seen(there_and_back([0.6], 0.3), Sensor(50, 0.003), warning=-0.25)
    (inner,), (centre,) = (verdicts(log, line_offset=x).itertuples() for x in (0, 0.1))
    assert (inner.verdict, centre.verdict) == ("passed", "failed")
    assert centre.margin_at_onset == pytest.approx(-0.35, abs=0.01)


def test_the_runs_cover_the_test_only_with_two_drifts_to_each_side_at_its_speed():
    runs = [(1, 0.2, 19.5), (1, 0.4, 19.5), (-1, 0.2, 19.5), (-1, 0.21, 19.5), (-1, 0.4, 25)]
    logs = [
        seen(there_and_back([0.6], drift, sign), Sensor(50, 0.003), warning=0, speed=speed)
        for sign, drift, speed in runs
    ]
    table = coverage(verdicts(pd.concat(log.assign(drive=str(n)) for n, log in enumerate(logs))))
    columns = ["side", "runs", "test_runs", "test_drifts", "covered"]
    assert table[columns].to_numpy().tolist() == [["left", 2, 2, 2, 1], ["right", 3, 2, 1, 0]]


@settings(max_examples=10)
@given(rates, signs, seeds)
def test_a_replayed_rule_has_the_lead_that_the_true_path_gives_it(
    tmp_path_factory, rate, sign, seed
):
    file = tmp_path_factory.mktemp("replay") / "new.csv"
    path = there_and_back([0.4, -0.2, 0.4], 0.3, sign)
    seen(path, Sensor(rate, 0.005), seed).to_csv(file, index=False)
    at_30_cm = System("margin", "m", threshold=expit(-0.3 / 0.15))
    events = replay(at_30_cm, [LogFile(str(file), "new")], {}, DriveSettings(), "own", {}).events
    assert events["outcome"].tolist() == ["timely", "false_alarm", "timely"]
    assert events["time"][::2].tolist() == pytest.approx(path.excursions()["time"], abs=0.05)
    assert events["lead"][::2].tolist() == pytest.approx([0.95, 0.95], abs=0.12)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(("per_km", "reason"), [(3, "bend"), (-3, "bend"), (0.3, "in_time")])
def test_a_bend_to_either_side_is_out_of_scope(side, per_km, reason):
    log = seen(there_and_back([0.6], 0.3, side), Sensor(20, noise=0.005), warning=0.3)
    assert verdicts(log.assign(curvature=per_km / 1000))["reason"].tolist() == [reason]
