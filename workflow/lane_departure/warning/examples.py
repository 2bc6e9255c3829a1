"""Timelines of a caught departure, a missed one and a false alarm: typical ones, not the best."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.warning.alarms import AlarmJudge
from lane_departure.warning.tuning import OperatingPoint

BEFORE, AFTER = 5.0, 3.0  # s
_COLUMNS = [
    *("example", "drive", "moment", "time", "margin_left", "margin_right"),
    *("score", "threshold", "alarm"),
]


def example_timelines(
    judge: AlarmJudge, variants: Mapping[str, Floats], point: OperatingPoint, tracks: pd.DataFrame
) -> pd.DataFrame:
    """The frames around each example, with `time` counted from its `moment`.

    Of the departures caught and of those missed, each example has the median lead time. The false
    alarm has the median score. A kind that did not occur has no rows.
    """
    smoothed = judge.smooth(variants[point.variant], point.logic)
    on = point.alarm(judge, variants)
    scored = judge.frames[["drive", "time"]].assign(score=smoothed, alarm=on.astype(int))
    departures = judge.departures.assign(rank=np.nan_to_num(judge.lead_times(on)))
    timely = judge.timely(on)
    candidates = {
        "caught": departures[timely],
        "missed": departures[~timely],
        "false_alarm": scored.assign(rank=smoothed)[judge.false_alarms(on)],
    }
    timelines = []
    for example, cases in candidates.items():
        if cases.empty:
            continue
        case = cases.sort_values("rank", kind="stable").iloc[len(cases) // 2]
        drive = tracks[tracks["drive"] == case["drive"]]
        around = drive[drive["time"].between(case["time"] - BEFORE, case["time"] + AFTER)]
        timeline = around.merge(scored, how="left", on=["drive", "time"])
        timeline["time"] -= case["time"]
        timelines.append(
            timeline.assign(example=example, moment=case["time"], threshold=point.threshold)
        )
    return pd.DataFrame(pd.concat(timelines, ignore_index=True), columns=_COLUMNS)
