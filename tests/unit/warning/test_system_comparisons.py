"""The verdict on two logged systems goes by the interval, and not by the count alone."""

import numpy as np
import pandas as pd
import pytest

from lane_departure.logs.sides import LEFT
from lane_departure.logs.simulation.sensor import Sensor
from lane_departure.warning.system_comparisons import compare
from lane_departure.warning.system_runs import logged_system_runs
from support.logs import driven, summed_up
from support.true_drives import seen, there_and_back


def drive(vehicle, **false_alarms):
    """Two departures that both systems warn of, and then calm driving with so many false alarms."""
    log = seen(there_and_back([0.5, 0.5], 0.3), Sensor(10, noise=0.005), warning=0.3)
    time = 100 + np.arange(2000) / 10
    calm = pd.DataFrame({"time": time, "left": 1.8, "right": 1.8, "speed": 19.5})
    calm[["left", "right"]] += np.random.default_rng(vehicle).normal(0, 0.005, (len(calm), 2))
    for name, count in false_alarms.items():
        log[f"warning:{name}"] = log["warning:car"]
        beeps = (time % 10 > 5) & (time % 10 < 5.5) & (time < 100 + 10 * count)
        calm[f"warning:{name}"] = LEFT * beeps
    both = pd.concat([log.drop(columns="warning:car"), calm])
    return both.assign(drive=str(vehicle), vehicle=str(vehicle))


@pytest.mark.parametrize(
    ("counts_of_b", "verdict"), [([9, 10, 11, 12] * 2, "fewer"), ([0, 1, 3, 9] * 2, "unknown")]
)
def test_fewer_false_alarms_are_claimed_only_if_the_vehicles_agree(counts_of_b, verdict):
    drives = [drive(vehicle, a=2, b=count) for vehicle, count in enumerate(counts_of_b)]
    a, b = summed_up(*logged_system_runs(driven(pd.concat(drives))))
    row = compare(a, b, target=0.8)
    assert row["ratio"] == pytest.approx(16.5 / (sum(counts_of_b) + 0.5))
    assert row["verdict"] == verdict
