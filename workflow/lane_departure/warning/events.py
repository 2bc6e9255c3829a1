"""Every departure and every alarm of a system, with the circumstances of each."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask
from lane_departure.logs.sides import BOTH, LEFT
from lane_departure.warning.judge import KIND_NAMES
from lane_departure.warning.rules import filtered_drift
from lane_departure.warning.stream import Stream
from lane_departure.warning.trials import Trial

DEPARTURE_OUTCOMES = ("timely", "late", "missed")
_DRIFT_WINDOW = 0.5  # s on each side


def events_of(trial: Trial) -> pd.DataFrame:
    """A departure and its alarm are one row, at the time of the crossing."""
    judge, stream, outcomes = trial.driving.judge, trial.driving.stream, trial.outcomes
    known, leads = judge.departures, outcomes.leads
    departures = _circumstances(stream, judge.crossed).assign(
        **{name: known[name].to_numpy() for name in ("time", "side", "speed", "drift", "closest")},
        outcome=np.select([judge.timely(leads), ~np.isnan(leads)], ["timely", "late"], "missed"),
        lead=leads,
        margin_at_onset=stream.margin_at(
            judge.crossed - np.nan_to_num(leads), (known["side"] == "left").to_numpy()
        )
        + 0 * leads,
    )
    onsets, frames = outcomes.onsets, stream.tracks.iloc[outcomes.frames]
    # An alarm whose side the log does not give is shown at the line that the car is nearer to.
    is_nearer = np.asarray(frames["margin_left"] - frames["margin_right"]) < filtered_drift(frames)
    is_left = np.where(outcomes.sides == BOTH, is_nearer, outcomes.sides == LEFT)
    alarms = _circumstances(stream, onsets).assign(
        side=np.where(is_left, "left", "right"),
        outcome=np.take(KIND_NAMES, outcomes.kinds),
        margin_at_onset=stream.margin_at(onsets, is_left),
        **_motion(stream, onsets, is_left, judge.grace),
    )
    tables = departures[trial.departures], alarms[trial.scope[outcomes.frames]]
    events = pd.concat([table for table in tables if len(table)] or tables[:1])
    events = events.reindex(columns=departures.columns).assign(model=trial.name).round(3)
    return events.sort_values(["drive", "time"], ignore_index=True)


def alarm_spans(trial: Trial) -> pd.DataFrame:
    """When the alarm was on, by each drive's own time."""
    starts, ends, _ = trial.alarms
    where = _circumstances(trial.driving.stream, starts)[["drive", "time"]]
    return where.assign(seconds=ends - starts, model=trial.name).round(3)


def _circumstances(stream: Stream, moments: Floats) -> pd.DataFrame:
    at, tracked = stream.frame_at(moments), stream.is_tracked(moments)
    frames = stream.tracks.iloc[at].reset_index(drop=True)
    measured = frames[["speed", "curvature", "line_confidence"]].abs()
    where = frames[["drive", "vehicle"]].assign(time=frames["time"] + (moments - stream.clock[at]))
    return where.join(measured[tracked])


def _motion(stream: Stream, moments: Floats, is_left: Mask, ahead: float) -> dict[str, Floats]:
    """The `drift` towards the line, and the `closest` margin so far `ahead` within the stretch."""
    at, clock = stream.frame_at(moments), stream.clock
    firsts = np.flatnonzero(stream.begins_stretch)
    stretch = np.searchsorted(firsts, at, side="right") - 1
    first, last = clock[firsts[stretch]], clock[np.append(firsts[1:], len(clock))[stretch] - 1]
    start, end = (
        np.maximum(moments - _DRIFT_WINDOW, first),
        np.minimum(moments + _DRIFT_WINDOW, last),
    )
    gained = stream.margin_at(start, is_left) - stream.margin_at(end, is_left)
    margins = stream.tracks[["smooth_right", "smooth_left"]].to_numpy().T
    afters = np.searchsorted(clock, np.minimum(moments + ahead, last), side="right")
    closest = [
        margins[int(side), place : max(after, place + 1)].min()
        for side, place, after in zip(is_left, at, afters, strict=True)
    ]
    tracked = stream.is_tracked(moments)
    return {
        "drift": gained / np.where(tracked & (end > start), end - start, np.nan),
        "closest": np.where(tracked, closest, np.nan),
    }
