"""The gate passes only what was shown."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.simulation.sensor import Sensor
from lane_departure.warning.acceptance import acceptance
from lane_departure.warning.standard import against_standard
from lane_departure.warning.system_runs import logged_system_runs
from support.logs import driven
from support.true_drives import seen, there_and_back


def runs(sides=(1, -1), warning=0.3):
    """Three drifts to each side."""
    logs = [
        seen(there_and_back([0.5] * 3, 0.3, side), Sensor(20, noise=0.005), warning=warning)
        for side in sides
    ]
    return pd.concat(log.assign(drive=str(side)) for side, log in zip(sides, logs, strict=True))


def gate(log, **required):
    settings = DriveSettings(require={"system": "car", **required})
    (system_run,) = logged_system_runs(driving := driven(log, settings))
    table = acceptance(
        system_run, against_standard([system_run], driving, settings.standard), settings
    )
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
