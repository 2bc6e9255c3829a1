"""Verdicts under the standard, against the true path that a sensor saw."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lane_departure.logs.settings import DriveSettings, Standard
from lane_departure.logs.sides import LEFT, RIGHT
from lane_departure.logs.simulation.sensor import Sensor
from lane_departure.logs.simulation.true_paths import TruePath
from lane_departure.warning.standard import against_standard, coverage
from lane_departure.warning.system_runs import logged_system_runs
from support.logs import driven
from support.true_drives import (
    LINE,
    drifts,
    many,
    seeds,
    seen,
    sensors,
    signs,
    there_and_back,
)


def verdicts(log, **options):
    driving = driven(log, DriveSettings(**options))
    return against_standard(logged_system_runs(driving), driving, Standard())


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
        ("in_time", 0.2, 0.3, {}),
        ("turned_back", 0.2, 0.3, {"sides": (0, 0)}),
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


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(("per_km", "reason"), [(3, "bend"), (-3, "bend"), (0.3, "in_time")])
def test_a_bend_to_either_side_is_out_of_scope(side, per_km, reason):
    log = seen(there_and_back([0.6], 0.3, side), Sensor(20, noise=0.005), warning=0.3)
    assert verdicts(log.assign(curvature=per_km / 1000))["reason"].tolist() == [reason]
