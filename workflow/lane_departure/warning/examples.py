"""Picks three events to draw: a caught departure, a missed one and a false alarm.

They are typical ones, not the best. The events of each kind are sorted by their lead, and then by
how close the car came to the line, and the middle one is taken. False alarms have no lead, so for
them the closest approach decides.
"""

import pandas as pd

from lane_departure.core.contracts import CONTRACTS
from lane_departure.warning.system_runs import SystemRun

_SECONDS_BEFORE = 5.0
_SECONDS_AFTER = 3.0
_OUTCOMES_OF_EXAMPLE = {
    "caught": ["timely"],
    "missed": ["late", "missed"],
    "false_alarm": ["false_alarm"],
}


def example_timelines(system_run: SystemRun, events: pd.DataFrame) -> pd.DataFrame:
    """Return the frames around each example, with `time` counted in s from its `moment`.

    The examples come from the trained system's test rows in the table `events`. A kind of event
    that did not occur has no rows.
    """
    tracks = _tracks_with_scores(system_run)
    of_system = events[(events["model"] == system_run.name) & (events["part"] == "test")]
    timelines: list[pd.DataFrame] = []
    for example, outcomes in _OUTCOMES_OF_EXAMPLE.items():
        cases = of_system[of_system["outcome"].isin(outcomes)]
        if cases.empty:
            continue
        in_order = cases.sort_values(["lead", "closest"], na_position="first")
        typical = in_order.iloc[len(in_order) // 2]
        moment = typical["time"]
        is_near = tracks["time"].between(moment - _SECONDS_BEFORE, moment + _SECONDS_AFTER)
        frames = tracks[(tracks["drive"] == typical["drive"]) & is_near]
        times = frames["time"] - moment
        timelines.append(frames.assign(example=example, moment=moment, time=times))
    if not timelines:
        return pd.DataFrame(columns=CONTRACTS["warning_examples"].names())
    return pd.concat(timelines)


def _tracks_with_scores(system_run: SystemRun) -> pd.DataFrame:
    """Return every frame with its score, threshold and alarm, and with the smoothed margins."""
    assert system_run.scores
    timeline = system_run.driving.timeline
    of_active_frames = pd.DataFrame(
        {"score": system_run.scores.values, "threshold": system_run.threshold},
        index=timeline.active_frames.index,
    )
    return timeline.tracks.join(of_active_frames).assign(
        alarm=timeline.is_on(system_run.alarms).astype(int),
        margin_left=timeline.tracks["smooth_left"],
        margin_right=timeline.tracks["smooth_right"],
    )
