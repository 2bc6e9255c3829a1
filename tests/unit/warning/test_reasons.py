"""Each event says why it was judged so."""

import numpy as np
import pytest

from lane_departure.core.wording.words import Words
from lane_departure.logs.sides import LEFT, RIGHT
from lane_departure.logs.simulation.sensor import Sensor
from lane_departure.logs.simulation.true_paths import TruePath
from lane_departure.warning.events import events_of
from lane_departure.warning.system_runs import logged_system_runs
from support.logs import driven
from support.true_drives import LINE, seen

# Over the left line from 20 s to 22 s, and for a moment at 40 s.
PATH = TruePath.through(
    {
        0: 0,
        17: 0,
        21: LINE + 0.3,
        25: 0,
        37: 0,
        39.9: LINE - 0.03,
        40: LINE + 0.03,
        40.1: LINE - 0.03,
    }
    | {43: 0, 60: 0}
)


@pytest.mark.parametrize(
    ("start", "end", "side", "expected"),
    [
        (19.2, 21, LEFT, [("in_time", 0.8)]),
        (19.8, 21, LEFT, [("too_late", 0.2)]),
        (20.5, 21, LEFT, [("after_crossing", 0.5)]),
        (15.2, 19.5, LEFT, [("too_early", 4.8), ("already_on", -4.8)]),
        (16, 17.5, LEFT, [("too_early", 4), ("ended_early", -2.5)]),
        (22.5, 23, LEFT, [("after_return", 2.5), ("stayed_in_lane", 2)]),
        (19, 21, RIGHT, [("other_side", np.nan), ("wrong_side", np.nan)]),
        (3, 9, LEFT, [("stayed_in_lane", 2), ("repeat", 5), ("silent", np.nan)]),
        (39, 39.5, LEFT, [("silent", np.nan), ("touch", 0.1)]),
        (59, 59.5, LEFT, [("silent", np.nan), ("lines_lost", np.nan)]),
    ],
)
def test_the_reason_names_the_rule_and_its_seconds(start, end, side, expected):
    log = seen(PATH, Sensor(50, noise=0.002))
    log["warning:car"] = side * log["time"].between(start, end)
    events = events_of(next(logged_system_runs(driven(log))))
    reasons, seconds = zip(*expected, strict=True)
    assert tuple(events["reason"]) == reasons
    assert events["reason_seconds"].tolist() == pytest.approx(seconds, abs=0.05, nan_ok=True)
    assert all(f"drives.events.reason_{reason}" in Words("zh") for reason in reasons)
