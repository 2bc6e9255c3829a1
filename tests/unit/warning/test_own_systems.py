"""A user's algorithm is judged as written."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from lane_departure.engine.fingerprint import with_neighbours
from lane_departure.logs.settings import Simulation
from lane_departure.logs.simulation.simulator import simulate_fleet
from lane_departure.warning.alarms import AlarmLogic, System
from lane_departure.warning.events import events_of
from lane_departure.warning.own import own_system_runs
from lane_departure.warning.system_runs import SystemRun
from support.logs import driven
from support.messages import message
from support.project import ROOT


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
    system_run = tried(
        "first = not hasattr(self, 'time')\n"
        "assert first or frame.time > self.time\n"
        "self.time = frame.time\n"
        "return 'right' if first else None"
    )
    firsts = driving.timeline.clock[~driving.timeline.tracks["drive"].duplicated()]
    assert system_run.alarms.starts.tolist() == firsts.tolist()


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
