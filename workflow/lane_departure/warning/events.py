"""Lists every departure and every alarm of a system, with its outcome and its circumstances.

The judge decides the outcomes, and `reasons` explains them. This module adds where each event
happened and how the car was moving. A departure and its alarm are one event, at the time of the
crossing. Every other alarm is an event of its own, at the time when it began.

It also makes the further tables from which the page of events draws each event's timeline.
"""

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
from lane_departure.warning.system_runs import SystemRun, concat_non_empty, table_of_system_runs

DEPARTURE_OUTCOMES = ("timely", "late", "missed")
_DRIFT_WINDOW = 0.5  # s before and after an alarm, over which the car's drift is measured


def event_tables(runs_by_part: Mapping[str, Sequence[SystemRun]]) -> Tables:
    """Return the table `events`, and the further tables that the page of events draws.

    `runs_by_part` holds the system runs of each part, and must have the part "test".
    """
    traces = {}
    for part, system_runs in runs_by_part.items():
        for system_run in system_runs:
            if system_run.scores is not None:
                traces[f"{part} {system_run.name}"] = _watched_quantity(system_run)
    events = table_of_system_runs(runs_by_part, events_of)
    driving = runs_by_part["test"][0].driving  # All runs share it.
    return {
        "events": events[CONTRACTS["events"].names()],
        "alarms": table_of_system_runs(runs_by_part, _alarm_spans),
        "levels": table_of_system_runs(runs_by_part, _levels_by_drive),
        "traces": pd.DataFrame(traces),
        "unresolved_dropouts": driving.dropouts,
    }


def events_of(system_run: SystemRun) -> pd.DataFrame:
    """Return a row for each departure and each other alarm in the run's scope, in order of time."""
    departures = _departure_events(system_run)
    alarms = _alarm_events(system_run)
    alarms_in_scope = system_run.scope[system_run.outcomes.frames]
    events = concat_non_empty([departures[system_run.departures_in_scope], alarms[alarms_in_scope]])
    # Alarms lack the column `lead`, which must be there even if there is no departure.
    events = events.reindex(columns=departures.columns)
    events = events.assign(model=system_run.name).round(3)
    return events.sort_values(["drive", "time"], ignore_index=True)


def _departure_events(system_run: SystemRun) -> pd.DataFrame:
    """Return a row for each departure of the driving."""
    judge = system_run.driving.judge
    timeline = system_run.driving.timeline
    departures = judge.departures
    leads = system_run.outcomes.leads
    is_warned = ~np.isnan(leads)

    onsets = judge.crossed - np.nan_to_num(leads)
    margins = timeline.margin_at(onsets, is_left=(departures["side"] == "left").to_numpy())
    copied = ("time", "side", "speed", "drift", "closest")
    return _circumstances(timeline, judge.crossed).assign(
        **{name: departures[name].to_numpy() for name in copied},
        outcome=np.select([judge.timely(leads), is_warned], ["timely", "late"], default="missed"),
        lead=leads,
        margin_at_onset=np.where(is_warned, margins, np.nan),
        **departure_reasons(system_run),
    )


def _alarm_events(system_run: SystemRun) -> pd.DataFrame:
    """Return a row for each alarm that belongs to no departure."""
    timeline = system_run.driving.timeline
    outcomes = system_run.outcomes
    onsets = outcomes.onsets

    # An alarm whose side the log does not give is shown at the line that the car is nearer to.
    is_left_nearer = _is_left_line_nearer(timeline.tracks.iloc[outcomes.frames])
    is_left = np.where(outcomes.sides == BOTH, is_left_nearer, outcomes.sides == LEFT)
    return _circumstances(timeline, onsets).assign(
        side=np.where(is_left, "left", "right"),
        outcome=np.take(KIND_NAMES, outcomes.kinds),
        margin_at_onset=timeline.margin_at(onsets, is_left),
        drift=_drift_towards_line(timeline, onsets, is_left),
        closest=_closest_margin(timeline, onsets, is_left, system_run.driving.judge.grace),
        **alarm_reasons(system_run),
    )


def _is_left_line_nearer(frames: pd.DataFrame) -> Mask:
    """Return for each frame whether the left line will be the nearer one in half a second."""
    left_less_right = frames["smooth_left"] - frames["smooth_right"]
    left_less_right = left_less_right.fillna(frames["margin_left"] - frames["margin_right"])
    # In half a second at 0.2 m/s to the left, the left margin loses 0.1 m and the right one gains
    # 0.1 m. So their difference in m falls by the same number as the drift in m/s.
    return np.asarray(left_less_right.to_numpy() < np.nan_to_num(filtered_drift(frames)))


def _circumstances(timeline: FrameTimeline, moments: Floats) -> pd.DataFrame:
    """Return for each moment its drive, vehicle and time, and what the tracker measured then.

    The time is on the drive's own clock. The measurements are NaN where the lines were lost.
    """
    positions = timeline.frame_at(moments)
    frames = timeline.tracks.iloc[positions].reset_index(drop=True)
    seconds_after_frame = moments - timeline.clock[positions]
    places = frames[["drive", "vehicle"]].assign(time=frames["time"] + seconds_after_frame)
    measured = frames[["speed", "curvature", "line_confidence"]].abs()
    return places.join(measured[timeline.is_tracked(moments)])


def _segment_bounds(timeline: FrameTimeline, moments: Floats) -> tuple[Floats, Floats]:
    """Return for each moment the times of the first and the last frame of its segment."""
    # If segments begin at the frames 0, 40 and 90 of 100, they end at the frames 39, 89 and 99.
    # Frame 55 comes after two of the beginnings, so it lies in segment 1.
    firsts = np.flatnonzero(timeline.begins_segment)
    lasts = np.append(firsts[1:], len(timeline.clock)) - 1
    segments = np.searchsorted(firsts, timeline.frame_at(moments), side="right") - 1
    return timeline.clock[firsts[segments]], timeline.clock[lasts[segments]]


def _drift_towards_line(timeline: FrameTimeline, moments: Floats, is_left: Mask) -> Floats:
    """Return how fast the margin shrinks around each moment, in m/s, within its segment."""
    segment_starts, segment_ends = _segment_bounds(timeline, moments)
    starts = np.maximum(moments - _DRIFT_WINDOW, segment_starts)
    ends = np.minimum(moments + _DRIFT_WINDOW, segment_ends)
    metres = timeline.margin_at(starts, is_left) - timeline.margin_at(ends, is_left)
    is_measurable = timeline.is_tracked(moments) & (ends > starts)
    return metres / np.where(is_measurable, ends - starts, np.nan)


def _closest_margin(
    timeline: FrameTimeline, moments: Floats, is_left: Mask, seconds: float
) -> Floats:
    """Return the least margin in m in the `seconds` after each moment, within its segment."""
    _, segment_ends = _segment_bounds(timeline, moments)
    window_ends = np.minimum(moments + seconds, segment_ends)
    starts = timeline.frame_at(moments)
    stops = np.searchsorted(timeline.clock, window_ends, side="right")
    stops = np.maximum(stops, starts + 1)  # A window holds at least the moment's own frame.

    left_margins = timeline.tracks["smooth_left"].to_numpy()
    right_margins = timeline.tracks["smooth_right"].to_numpy()
    closest = []
    for on_left, start, stop in zip(is_left, starts, stops, strict=True):
        margins = left_margins if on_left else right_margins
        closest.append(margins[start:stop].min())
    return np.where(timeline.is_tracked(moments), closest, np.nan)


def _alarm_spans(system_run: SystemRun) -> pd.DataFrame:
    """Return a row for each alarm, with the `time` when it began on its drive's own clock.

    `seconds` is how long it was on, and `held` is how long the judge took it to be on.
    """
    alarms = system_run.alarms
    places = _circumstances(system_run.driving.timeline, alarms.starts)[["drive", "time"]]
    return places.assign(
        seconds=alarms.ends - alarms.starts,
        held=system_run.alarms_as_judged.ends - alarms.starts,
        sides=alarms.sides,
    ).round(3)


def _watched_quantity(system_run: SystemRun) -> np.ndarray:
    """Return for each frame a trained system's score in its own unit, or NaN if it has none."""
    assert system_run.scores
    scores = system_run.scores.values
    by_each_system = [system.in_own_unit(scores) for system in system_run.fold_systems]
    active = system_run.driving.timeline.active
    quantity = np.full(len(active), np.nan, dtype=np.float32)
    quantity[active] = np.choose(system_run.system_of_frame, by_each_system)
    return quantity


def _levels_by_drive(system_run: SystemRun) -> pd.DataFrame:
    """Return for each drive the system's `unit`, and where its alarm comes on and goes off.

    These differ between drives, because each fold has its own tuning. Untuned systems get no rows.
    """
    rows = [{"unit": system.unit} | system.levels for system in system_run.fold_systems]
    levels = pd.DataFrame(rows, columns=["unit", "on_at", "off_at"])
    frames = system_run.driving.timeline.active_frames
    drives = frames[["drive"]].assign(system=system_run.system_of_frame).drop_duplicates()
    return drives.merge(levels, left_on="system", right_index=True).drop(columns="system")
