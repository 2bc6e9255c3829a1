"""Every departure and every alarm of a system, with the circumstances of each."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask, Tables
from lane_departure.core.contracts import CONTRACTS
from lane_departure.logs.sides import BOTH, LEFT
from lane_departure.warning.frame_timeline import FrameTimeline
from lane_departure.warning.judge import KIND_NAMES
from lane_departure.warning.reasons import alarm_reasons, departure_reasons
from lane_departure.warning.rules import filtered_drift
from lane_departure.warning.system_runs import SystemRun, table_of_system_runs

DEPARTURE_OUTCOMES = ("timely", "late", "missed")
_DRIFT_WINDOW = 0.5  # s on each side


def event_tables(trials: Mapping[str, Sequence[SystemRun]]) -> Tables:
    """The `events` of each part, and the further tables that their page draws."""
    traces = {
        f"{part} {trial.name}": _trace(trial)
        for part in trials
        for trial in trials[part]
        if trial.scores
    }
    return {
        "events": table_of_system_runs(trials, events_of)[CONTRACTS["events"].names()],
        "alarms": table_of_system_runs(trials, _alarm_spans),
        "levels": table_of_system_runs(trials, _levels),
        "traces": pd.DataFrame(traces),
        "unresolved_dropouts": trials["test"][0].driving.unresolved_dropouts,
    }


def events_of(trial: SystemRun) -> pd.DataFrame:
    """A departure and its alarm are one row, at the time of the crossing."""
    judge = trial.driving.judge
    timeline = trial.driving.timeline
    outcomes = trial.outcomes
    known = judge.departures
    leads = outcomes.leads
    departures = _circumstances(timeline, judge.crossed).assign(
        **{name: known[name].to_numpy() for name in ("time", "side", "speed", "drift", "closest")},
        outcome=np.select([judge.timely(leads), ~np.isnan(leads)], ["timely", "late"], "missed"),
        lead=leads,
        margin_at_onset=timeline.margin_at(
            judge.crossed - np.nan_to_num(leads), (known["side"] == "left").to_numpy()
        )
        + 0 * leads,
        **departure_reasons(trial),
    )
    onsets = outcomes.onsets
    frames = timeline.tracks.iloc[outcomes.frames]
    # An alarm whose side the log does not give is shown at the line that the car is nearer to.
    room = frames["smooth_left"] - frames["smooth_right"]
    room = room.fillna(frames["margin_left"] - frames["margin_right"])
    is_nearer = room.to_numpy() < np.nan_to_num(filtered_drift(frames))
    is_left = np.where(outcomes.sides == BOTH, is_nearer, outcomes.sides == LEFT)
    alarms = _circumstances(timeline, onsets).assign(
        side=np.where(is_left, "left", "right"),
        outcome=np.take(KIND_NAMES, outcomes.kinds),
        margin_at_onset=timeline.margin_at(onsets, is_left),
        **_motion(timeline, onsets, is_left, judge.grace),
        **alarm_reasons(trial),
    )
    tables = departures[trial.departures], alarms[trial.scope[outcomes.frames]]
    events = pd.concat([table for table in tables if len(table)] or tables[:1])
    events = events.reindex(columns=departures.columns).assign(model=trial.name).round(3)
    return events.sort_values(["drive", "time"], ignore_index=True)


def _alarm_spans(trial: SystemRun) -> pd.DataFrame:
    """When the alarm was on, by each drive's own time, and for how long it counted as on."""
    (starts, ends, sides), held = trial.alarms, trial.alarms_as_judged.ends
    where = _circumstances(trial.driving.timeline, starts)[["drive", "time"]]
    return where.assign(seconds=ends - starts, held=held - starts, sides=sides).round(3)


def _trace(trial: SystemRun) -> np.ndarray:
    """For each frame, the quantity that the system watches, in its own unit."""
    assert trial.scores
    on_duty = trial.driving.timeline.on_duty
    values = trial.scores.values
    trace = np.full(len(on_duty), np.nan, dtype=np.float32)
    trace[on_duty] = np.choose(trial.fold, [s.in_own_unit(values) for s in trial.settings])
    return trace


def _levels(trial: SystemRun) -> pd.DataFrame:
    """For each drive, that unit, and where the alarm comes on and goes off."""
    levels = [{"unit": system.unit} | system.levels for system in trial.settings]
    drives = trial.driving.timeline.frames[["drive"]].assign(fold=trial.fold).drop_duplicates()
    table = pd.DataFrame(levels, columns=["unit", "on_at", "off_at"])
    return drives.merge(table, left_on="fold", right_index=True).drop(columns="fold")


def _circumstances(timeline: FrameTimeline, moments: Floats) -> pd.DataFrame:
    at = timeline.frame_at(moments)
    tracked = timeline.is_tracked(moments)
    frames = timeline.tracks.iloc[at].reset_index(drop=True)
    measured = frames[["speed", "curvature", "line_confidence"]].abs()
    where = frames[["drive", "vehicle"]].assign(
        time=frames["time"] + (moments - timeline.clock[at])
    )
    return where.join(measured[tracked])


def _motion(
    timeline: FrameTimeline, moments: Floats, is_left: Mask, ahead: float
) -> dict[str, Floats]:
    """The `drift` towards the line, and the `closest` margin so far `ahead` within the stretch."""
    at = timeline.frame_at(moments)
    clock = timeline.clock
    firsts = np.flatnonzero(timeline.begins_stretch)
    stretch = np.searchsorted(firsts, at, side="right") - 1
    first = clock[firsts[stretch]]
    last = clock[np.append(firsts[1:], len(clock))[stretch] - 1]
    start = np.maximum(moments - _DRIFT_WINDOW, first)
    end = np.minimum(moments + _DRIFT_WINDOW, last)
    gained = timeline.margin_at(start, is_left) - timeline.margin_at(end, is_left)
    margins = timeline.tracks[["smooth_right", "smooth_left"]].to_numpy().T
    afters = np.searchsorted(clock, np.minimum(moments + ahead, last), side="right")
    closest = [
        margins[int(side), place : max(after, place + 1)].min()
        for side, place, after in zip(is_left, at, afters, strict=True)
    ]
    tracked = timeline.is_tracked(moments)
    return {
        "drift": gained / np.where(tracked & (end > start), end - start, np.nan),
        "closest": np.where(tracked, closest, np.nan),
    }
