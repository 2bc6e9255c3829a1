"""A user's algorithm is judged as written; and the gate passes only what was shown."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import binomtest

from conftest import ROOT, message
from lane_departure.engine.fingerprint import with_neighbours
from lane_departure.logs.settings import DriveSettings, Simulation
from lane_departure.logs.simulation.sensor import Sensor
from lane_departure.logs.simulation.simulator import simulate_fleet
from lane_departure.warning.acceptance import acceptance
from lane_departure.warning.alarms import AlarmLogic, System
from lane_departure.warning.events import events_of
from lane_departure.warning.own import own_system_runs
from lane_departure.warning.standard import against_standard
from lane_departure.warning.system_runs import SystemRun, logged_system_runs
from logs import driven
from test_truth import seen, there_and_back


@pytest.fixture(scope="module")
def driving():
    return driven(simulate_fleet(Simulation(vehicles=4, duration=200)))


@pytest.fixture
def tried(driving, tmp_path):
    def tried(body, head=""):
        lines = "".join(f"        {line}\n" for line in body.splitlines())
        (path := tmp_path / "mine.py").write_text(
            f"{head}\nclass LaneWarning:\n    def update(self, frame):\n{lines}"
        )
        return own_system_runs({"mine": path}, driving)[0]

    return tried


def test_the_example_equals_the_future_offset_rule(driving):
    on, off = expit(-np.array([0.05, 0.25]) / 0.15)
    rule = System("future_offset", "m", None, 0.7, AlarmLogic(release=off / on), on)
    assert list(rule.levels.values()) == pytest.approx([0.05, 0.25])
    (own,) = own_system_runs({"future_offset": ROOT / "examples/future_offset.py"}, driving)
    built_in = SystemRun.of(rule, driving)
    assert len(own.alarms.starts) > 50
    np.testing.assert_array_equal(own.alarms, built_in.alarms)
    columns = ["drive", "time", "side", "outcome", "lead"]
    pd.testing.assert_frame_equal(events_of(own)[columns], events_of(built_in)[columns])


def test_each_drive_gets_a_new_instance_and_its_frames_in_order(tried, driving):
    trial = tried(
        "first = not hasattr(self, 'time')\n"
        "assert first or frame.time > self.time\n"
        "self.time = frame.time\n"
        "return 'right' if first else None"
    )
    firsts = driving.timeline.clock[~driving.timeline.tracks["drive"].duplicated()]
    assert trial.alarms.starts.tolist() == firsts.tolist()


def test_a_frame_holds_nothing_of_the_future(tried):
    hidden = "departure", "least_margin", "offset_ahead", "smooth_left", "used", "judged"
    assert not len(tried(f"assert not any(hasattr(frame, n) for n in {hidden})").alarms.starts)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("x = 1\nif frame.time > 3: 1 / 0", r"mine.py, line 5: ZeroDivisionError.*01-1, at 3\.\d"),
        ("return frame.offset_left", "line 4: AttributeError"),
        ("raise SystemExit(0)", "line 4: SystemExit"),
        ("return True", r"returned True in the drive synthetic-01-1, at 0\.00 s"),
        ("return (", "line 4: SyntaxError"),
    ],
)
def test_a_fault_is_reported_with_its_line_drive_and_time(tried, body, said):
    assert pd.Series([message(lambda: tried(body))]).str.contains(said).all()


def test_a_module_beside_the_file_is_tracked_and_read_anew(tried, tmp_path):
    for side, bit in (("'left' ", 1), ("'right'", 2)):
        (tmp_path / "constants.py").write_text(f"import numpy\nSIDE = {side}")
        assert set(tried("return constants.SIDE", "import constants").alarms.sides) == {bit}
    assert with_neighbours(tmp_path / "mine.py") == [
        tmp_path / "mine.py",
        tmp_path / "constants.py",
    ]


def runs(sides=(1, -1), warning=0.3):
    """Three drifts to each side."""
    logs = [
        seen(there_and_back([0.5] * 3, 0.3, side), Sensor(20, noise=0.005), warning=warning)
        for side in sides
    ]
    return pd.concat(log.assign(drive=str(side)) for side, log in zip(sides, logs, strict=True))


def gate(log, **required):
    settings = DriveSettings(require={"system": "car", **required})
    (trial,) = logged_system_runs(driving := driven(log, settings))
    table = acceptance(trial, against_standard([trial], driving, settings.standard), settings)
    return table.set_index("requirement")


ALL = {"standard": True, "timely": 0.9, "false_alarms_per_100km": 5}


def test_a_good_system_meets_all_with_an_interval_even_on_one_vehicle():
    table = gate(runs(), **ALL)
    assert table["verdict"].tolist() == ["met"] * 3
    assert table.loc["timely", ["low", "high"]].tolist() == pytest.approx(
        binomtest(6, 6).proportion_ci()
    )
    assert table["high"]["false_alarms_per_100km"] > 5


def test_the_whole_interval_can_be_demanded():
    assert gate(runs(), timely=0.9, whole_interval=True)["verdict"]["timely"] == "not_judged"
    assert gate(runs(), timely=0.5, whole_interval=True)["verdict"]["timely"] == "met"


def test_a_late_system_does_not_meet_them():
    assert gate(runs(warning=-0.4), **ALL)["verdict"].tolist() == ["not_met", "not_met", "met"]


@pytest.mark.parametrize("lost", [["left", "right"], ["warning:car"]])
def test_what_could_not_be_judged_is_not_met(lost):
    log = runs()
    log.loc[log["time"].between(19, 31), lost] = np.nan
    table = gate(log, standard=True, timely=0.9)
    assert table["value"].tolist() == [1, 1]
    assert table["verdict"].tolist() == ["not_judged"] * 2
    assert gate(log, timely=0.6)["verdict"]["timely"] == "met"  # even if it missed those


def test_lines_that_never_return_may_hide_several_departures():
    log = runs()
    log.loc[(log["time"] > 16) & (log["drive"] == "1"), ["left", "right"]] = np.nan
    table = gate(log, standard=True, timely=0.8)
    assert table["verdict"].tolist() == ["not_judged"] * 2
    assert table["unjudged"]["timely"] == 2


def test_no_departure_or_one_side_alone_is_not_a_pass():
    assert gate(runs().query("time < 5"), **ALL)["met"].tolist() == [0, 0, 1]
    assert gate(runs(sides=[1]), standard=True)["verdict"]["standard"] == "not_judged"


def test_an_alarm_that_cannot_be_verified_counts_against_the_limit_on_false_alarms():
    log = runs()
    assert gate(log, false_alarms_per_100km=5)["verdict"].item() == "met"
    is_first = log["drive"] == "1"
    log.loc[is_first & log["time"].between(1, 4.5), ["left", "right"]] = np.nan
    log.loc[is_first & log["time"].between(1.1, 1.5), "warning:car"] = 1
    row = gate(log, false_alarms_per_100km=5).iloc[0]
    assert (row["value"], row["unjudged"], row["verdict"]) == (0, 1, "not_judged")
