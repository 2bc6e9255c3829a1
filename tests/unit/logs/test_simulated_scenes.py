"""The synthetic drives on which the gate is tried are what they claim to be."""

import numpy as np
import pandas as pd
import pytest

from lane_departure.logs.simulation import faults
from lane_departure.logs.simulation.routes import Route, Span
from lane_departure.logs.simulation.scenes import TEST_DRIFTS, road_drive, roughen, track_drive
from lane_departure.logs.simulation.sensor import Sensor


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("lane_width", [2.6, 3.6])
def test_a_track_has_a_run_to_each_side_at_each_drift(lane_width, rng):
    drive = track_drive(rng, lane_width=lane_width)
    departures = drive.departures()
    lateral_speed = np.gradient(drive.path.position, drive.path.time)
    drifts = np.interp(departures["time"], drive.path.time, lateral_speed)
    assert sorted(drifts) == pytest.approx(sorted([*TEST_DRIFTS, *-np.array(TEST_DRIFTS)]))
    assert departures["closest"].tolist() == pytest.approx([-0.5] * 6, abs=0.01)
    assert 3.6 * drive.speed == pytest.approx(70)


def test_a_road_keeps_to_what_the_gate_assumes(rng):
    drive = road_drive(rng, 1800)
    assert np.abs(np.gradient(drive.path.position, drive.path.time)).max() < 1
    for _, departures in drive.departures().groupby("side"):
        assert (departures["time"] - departures["end"].shift()).min() > 2
    assert len(drive.departures()) < len(drive.path.excursions())  # It changes lane too.


def test_the_gyro_turns_with_a_bend(rng):
    route = Route(rng)
    with route.bend(0.002):
        route.cruise(20)
    log = route.drive().log(Sensor(), rng).query("3 < time < 21")
    assert log["curvature"].to_numpy() == pytest.approx(0.002)
    assert (log["yaw_rate"] / log["speed"]).mean() == pytest.approx(0.002, rel=0.05)


def test_about_a_tenth_of_a_rough_log_is_spoilt(rng):
    drive = road_drive(rng, 3600)
    whole = drive.log(Sensor(), rng)
    rough = roughen(whole, drive, rng).set_index("time").reindex(whole["time"])
    is_kept = (rough == whole.set_index("time")).drop(columns="yaw_rate").all(axis="columns")
    assert 0.85 < is_kept.mean() < 0.93


def test_the_first_and_the_last_row_are_never_hidden(rng):
    log = track_drive(rng).log(Sensor(), rng)
    ends = log.iloc[[0, -1]].reset_index(drop=True)
    always = [Span(-1, np.inf)]
    pd.testing.assert_frame_equal(faults.cut_rows(log, always), ends)
    pd.testing.assert_frame_equal(faults.drop_single_rows(log, 1, rng), ends)
    assert faults.blank(log, ["left"], always)["left"].count() == 2
