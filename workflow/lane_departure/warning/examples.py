"""Timelines of a caught departure, a missed one and a false alarm: typical ones, not the best."""

import pandas as pd

from lane_departure.core.contracts import CONTRACTS
from lane_departure.warning.system_runs import SystemRun

BEFORE, AFTER = 5.0, 3.0  # s
_OUTCOMES = {"caught": ["timely"], "missed": ["late", "missed"], "false_alarm": ["false_alarm"]}


def example_timelines(trial: SystemRun, events: pd.DataFrame) -> pd.DataFrame:
    """The frames around each example, with `time` counted from its `moment`.

    A departure has the median lead of its kind, and the false alarm the median closest approach.
    A kind that did not occur has no rows.
    """
    assert trial.scores
    timeline = trial.driving.timeline
    columns = CONTRACTS["warning_examples"].names()
    live = {"score": trial.scores.values, "threshold": trial.threshold}
    tracks = timeline.tracks.join(pd.DataFrame(live, timeline.frames.index)).assign(
        alarm=timeline.is_on(trial.alarms) * 1,
        **{f"margin_{side}": timeline.tracks[f"smooth_{side}"] for side in ("left", "right")},
    )
    of_system = events[(events["model"] == trial.name) & (events["part"] == "test")]
    timelines = []
    for example, outcomes in _OUTCOMES.items():
        cases = of_system[of_system["outcome"].isin(outcomes)].sort_values(
            ["lead", "closest"], na_position="first"
        )
        for drive, moment in cases[["drive", "time"]].to_numpy()[len(cases) // 2 :][:1]:
            around = tracks[
                (tracks["drive"] == drive) & tracks["time"].between(moment - BEFORE, moment + AFTER)
            ]
            timelines.append(
                around.assign(example=example, moment=moment, time=around["time"] - moment)
            )
    return pd.concat(timelines) if timelines else pd.DataFrame(columns=columns)
