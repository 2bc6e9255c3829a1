"""A reviewer's verdicts overrule the tracker, and none is passed over."""

import numpy as np
import pytest

from lane_departure.logs.settings import DriveSettings, Standard
from lane_departure.logs.simulation.sensor import Sensor
from lane_departure.warning.driving import Driving
from lane_departure.warning.events import events_of
from lane_departure.warning.standard import against_standard
from lane_departure.warning.system_runs import logged_system_runs
from support.logs import process, refusal
from support.true_drives import seen, there_and_back

PATH = there_and_back([0.5, 0.5, 0.5], drift=0.3)
FIRST, SECOND, THIRD = PATH.excursions()["time"].round(1)
HEADER = "drive,time,side,verdict"


@pytest.fixture
def review(tmp_path):
    """Three departures, of which the last is signalled, and a beep in mid-lane at 2 s."""
    log = seen(PATH, Sensor(20, noise=0.005), warning=0.3).rename(
        columns={"warning:car": "warning"}
    )
    log["warning"] = np.where((log["warning"] > 0) | log["time"].between(2, 2.3), "left", "off")
    log["turn_signal"] = np.where(log["time"].between(THIRD - 3, THIRD - 2), "left", "off")
    log.assign(drive="路试 1").to_csv(tmp_path / "log.csv", index=False)

    def review(*lines, header=HEADER, encoding="utf-8"):
        (tmp_path / "review.csv").write_text("\n".join([header, *lines]), encoding)
        return process(tmp_path / "log.csv", tmp_path, review="review.csv")

    return review


def judged(tables):
    (system_run,) = logged_system_runs(driving := Driving(tables, DriveSettings()))
    verdicts = against_standard([system_run], driving, Standard())
    return events_of(system_run)["outcome"].tolist(), verdicts["reason"].tolist()


def test_an_empty_review_changes_nothing(review):
    assert judged(review()) == (
        ["false_alarm", "timely", "timely", "excused"],
        ["in_time", "in_time", "intended"],
    )


def test_each_verdict_changes_its_event_and_the_standard(review):
    tables = review(
        f"路试 1,{FIRST + 0.9},left,intended",
        f"路试 1,{SECOND - 0.9},left,tracker_error",
        f"路试 1,{THIRD},left,departure",
    )
    assert judged(tables) == (
        ["false_alarm", "excused", "false_alarm", "timely"],
        ["intended", "tracker_error", "in_time"],
    )
    assert tables["reviewed"]["found_as"].tolist() == ["departure", "departure", "signalled"]
    assert tables["crossings"]["departure"].tolist() == [0, 1]


def test_a_line_that_agrees_is_no_change(review):
    tables = review(f"路试 1,{FIRST},left,departure", f"路试 1,{THIRD},left,intended")
    assert tables["reviewed"]["changed"].tolist() == [0, 0]


def test_an_added_departure_counts_but_cannot_pass_the_standard(review):
    outcomes, reasons = judged(review("路试 1,2.8,left,departure"))
    assert (outcomes[0], reasons[0]) == ("timely", "never_seen")


def test_an_alarm_without_an_excursion_can_be_marked_on_purpose(review):
    tables = review("路试 1,2.0,left,intended,1", header=HEADER + ",added")
    assert judged(tables)[0][0] == "excused"
    assert len(tables["crossings"]) == 3


def test_a_review_as_excel_saves_it_is_read_alike(review):
    line = f"路试 1;{str(FIRST).replace('.', ',')};左;Tracker error;看过视频"
    tables = review(line, header="Drive;Time;Side;Verdict;备注", encoding="utf-8-sig")
    assert tables["listed"]["reason"].tolist() == ["tracker_error", "departure", "signalled"]


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ([f"路试 1,{FIRST - 1.2},left,intended"], "review_unmatched"),
        ([f"路试 1,{FIRST + 2},left,departure"], "review_unmatched"),
        ([f"路试 1,{FIRST},right,tracker_error"], "review_no_excursion"),
        ([f"路试 1,{FIRST},right,departure"], "review_other_side"),
        ([f"路试 2,{FIRST},left,departure"], "review_drive"),
        (["路试 1,900,left,departure"], "review_outside"),
        ([f"路试 1,{FIRST},left,intended", f"路试 1,{FIRST},left,departure"], "review_twice"),
        ([f"路试 1,{FIRST},up,intended"], "review_side"),
        ([f"路试 1,{FIRST},left,fine"], "review_verdict"),
        (["路试 1,,left,intended"], "not_a_time"),
    ],
)
def test_a_line_that_cannot_be_applied_stops_the_run(review, lines, fault):
    assert refusal(review, *lines) == fault
