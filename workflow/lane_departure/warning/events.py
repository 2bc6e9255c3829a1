"""Every departure and every alarm of a system, with the circumstances of each."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.timeline import mean_between
from lane_departure.warning.judge import AlarmJudge
from lane_departure.warning.rules import filtered_drift
from lane_departure.warning.trials import Trial

DEPARTURE_OUTCOMES = ("timely", "late", "missed")
_DRIFT_WINDOW = 0.5  # s on each side


def margin_at(judge: AlarmJudge, moments: Floats, is_left: Mask) -> Floats:
    """NaN where the lines were not tracked."""
    stream = judge.stream
    left, right = (
        np.interp(moments, stream.clock, stream.tracks[f"margin_{side}"])
        for side in ("left", "right")
    )
    return (
        np.where(stream.frame_at(moments)[1], np.where(is_left, left, right), np.nan).round(3) + 0.0
    )


def circumstances(judge: AlarmJudge, moments: Floats, is_left: Mask, until: Floats) -> pd.DataFrame:
    """`drift` is towards the line, and `closest` the least margin up to `until`."""
    stream, tracks = judge.stream, judge.stream.tracks
    latest, tracked = stream.frame_at(moments)
    # An alarm of the car's own may come before its drive's first frame.
    following = np.minimum(latest + 1, len(tracks) - 1)
    nearest = np.where(
        np.abs(stream.clock[following] - moments) < np.abs(moments - stream.clock[latest]),
        following,
        latest,
    )
    at = np.where(tracked, latest, nearest)
    frames, now = tracks.iloc[at], stream.clock[at]
    start = np.maximum(moments - _DRIFT_WINDOW, now - np.asarray(frames["time"] - frames["since"]))
    end = np.minimum(moments + _DRIFT_WINDOW, judge.tracked_until[at])
    middle, margins = (start + end) / 2, tracks[["margin_right", "margin_left"]].to_numpy().T
    with np.errstate(divide="ignore", invalid="ignore"):
        right, left = (
            (
                mean_between(stream.clock, each, start, middle)
                - mean_between(stream.clock, each, middle, end)
            )
            / (middle - start)
            for each in margins
        )
    afters = np.searchsorted(stream.clock, np.minimum(until, judge.tracked_until[at]), side="right")
    closest = [
        margins[int(side), first : max(after, first + 1)].min()
        for side, first, after in zip(is_left, at, afters, strict=True)
    ]
    measured = {
        "speed": frames["speed"].to_numpy(),
        "drift": np.where(is_left, left, right),
        "curvature": frames["curvature"].abs().to_numpy(),
        "line_confidence": frames["line_confidence"].to_numpy(),
        "closest": np.array(closest),
    }
    where = {
        "drive": frames["drive"].to_numpy(),
        "vehicle": frames["vehicle"].to_numpy(),
        "time": frames["time"].to_numpy() + (moments - now),
        "side": np.where(is_left, "left", "right"),
    }
    known = {name: np.where(tracked, values, np.nan) for name, values in measured.items()}
    return pd.DataFrame(where | known).round(3)


def of_departures(judge: AlarmJudge) -> pd.DataFrame:
    is_left = (judge.departures["side"] == "left").to_numpy()
    return circumstances(judge, judge.crossed, is_left, judge.returned + 1e-3)


def events_of(trial: Trial) -> pd.DataFrame:
    """A departure and its alarm are one row, at the time of the crossing."""
    judge, (leads, onsets, kinds) = trial.driving.judge, trial.outcomes
    departures = of_departures(judge)
    departures = departures.assign(
        outcome=np.select([judge.timely(leads), ~np.isnan(leads)], ["timely", "late"], "missed"),
        lead=leads.round(3),
        margin_at_onset=margin_at(
            judge, judge.crossed - leads, (departures["side"] == "left").to_numpy()
        ),
    )
    frames = judge.stream.tracks.iloc[judge.stream.frame_at(onsets)[0]]
    is_left = np.asarray(frames["margin_left"] - frames["margin_right"]) < filtered_drift(frames)
    alarms = circumstances(judge, onsets, is_left, onsets + judge.grace)
    alarms = alarms.assign(outcome=kinds, margin_at_onset=margin_at(judge, onsets, is_left))
    events = pd.concat([table for table in (departures, alarms) if len(table)] or [departures])
    return events.assign(model=trial.name).sort_values(["drive", "time"], ignore_index=True)


def alarm_spans(trial: Trial) -> pd.DataFrame:
    """When the alarm was on, by each drive's own time."""
    judge, (starts, ends) = trial.driving.judge, trial.spans
    where = circumstances(judge, starts, np.zeros(len(starts), dtype=bool), starts)
    return where[["drive", "time"]].assign(seconds=(ends - starts).round(3), model=trial.name)
