"""Picks three events to draw: a caught departure, a missed one and a false alarm.

They are typical ones, not the best. The events of each kind are sorted by their lead, and then by
how close the car came to the line, and the middle one is taken. False alarms have no lead, so for
them the closest approach decides.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lane_departure.core.contracts import CONTRACTS
from lane_departure.logs.drives.spans import Spans
from lane_departure.logs.fleet.drive_tables import read_spans

_SECONDS_BEFORE = 5.0
_SECONDS_AFTER = 3.0
_OUTCOMES_OF_EXAMPLE = {
    "caught": ["timely"],
    "missed": ["late", "missed"],
    "false_alarm": ["false_alarm"],
}
_TRACED = ["drive", "time", "smooth_left", "smooth_right", "score", "threshold", "alarm"]


def example_timelines(events: pd.DataFrame, traces: Sequence[Path]) -> pd.DataFrame:
    """Return the frames around each example, with `time` counted in s from its `moment`.

    The examples are among the headline system's `events`. `traces` are the files that `Traces`
    wrote. A kind of event that did not occur has no rows.
    """
    timelines: list[pd.DataFrame] = []
    for example, outcomes in _OUTCOMES_OF_EXAMPLE.items():
        cases = events[events["outcome"].isin(outcomes)]
        if cases.empty:
            continue
        in_order = cases.sort_values(["lead", "closest"], na_position="first")
        typical = in_order.iloc[len(in_order) // 2]
        moment = typical["time"]

        around = Spans(np.array([moment - _SECONDS_BEFORE]), np.array([moment + _SECONDS_AFTER]))
        frames = read_spans(traces, {typical["drive"]: around}, _TRACED)
        timelines.append(
            frames.assign(example=example, moment=moment, time=frames["time"] - moment)
        )
    columns = CONTRACTS["warning_examples"].names()
    if not timelines:
        return pd.DataFrame(columns=columns)
    names = {"smooth_left": "margin_left", "smooth_right": "margin_right"}
    return pd.concat(timelines).rename(columns=names)[columns]
