"""A verdict on each approach to a line, against the latest warning that a regulation allows.

This is no type approval, which takes a test track, reference instruments and a technical service.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.contracts import CONTRACTS, IN_DOUBT, VERDICTS
from lane_departure.logs.drives.review import ADDED
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.settings import Standard
from lane_departure.logs.sides import BOTH, SIDES
from lane_departure.warning.driving import Driving
from lane_departure.warning.frame_timeline import Alarms, FrameTimeline
from lane_departure.warning.judge import UNSEEN_DRIFT
from lane_departure.warning.system_runs import SystemRun

STRAIGHT = 1.0  # 1/km; a road that bends less counts as straight
# The regulation's test: at this speed, give or take so much (km/h), at two drifts to each side.
TEST_SPEED = 70
TEST_TOLERANCE = 3
TEST_DRIFTS = 2
_OTHER_DRIFT = 0.05  # m/s; drifts that differ by less are the same
_AHEAD = 100  # frames after an excursion, within which the line is looked for again
_FOLLOWED = ("departure", "touch", "lines_lost")  # excursions whose approach the tracker saw
_UNSEEN = sorted({*IN_DOUBT, "slow"} - {"touch", "signal_unknown"})


def against_standard(
    trials: Iterable[SystemRun], driving: Driving, standard: Standard
) -> pd.DataFrame:
    """A row for each system and approach, and for each spell in which one may have gone unseen."""
    runs = _approaches(driving, standard)
    runs = pd.concat([runs, _unseen_runs(driving.dropouts, standard)], ignore_index=True)
    tables = [
        _judged(trial, trial.rows_of_its_drives(runs)).assign(model=trial.name) for trial in trials
    ]
    names = CONTRACTS["standard"].names()
    if not tables:
        return pd.DataFrame(columns=names)
    table = pd.concat([table.sort_values(["drive", "time"]) for table in tables], ignore_index=True)
    verdicts = table["reason"].map(VERDICTS)
    return table.assign(
        verdict=verdicts,
        in_scope=(verdicts != "out_of_scope") * 1,
        passed=(verdicts == "passed") * 1,
        latest_margin=standard.margin,
    )[names].round(3)


def coverage(table: pd.DataFrame) -> pd.DataFrame:
    """For each system and side: the runs that were judged, and whether they make up the test."""
    rows = []
    for model, of_model in table.groupby("model", sort=False):
        for side in SIDES:
            runs = of_model[
                (of_model["side"] == side) & of_model["verdict"].isin(["passed", "failed"])
            ]
            speeds = 3.6 * runs["speed"]
            drifts = runs["drift"]
            tested = drifts[(speeds.round() - TEST_SPEED).abs() <= TEST_TOLERANCE]
            distinct = 0
            last = -np.inf
            for drift in sorted(tested):
                if drift - last >= _OTHER_DRIFT:
                    distinct = distinct + 1
                    last = drift
            ranges = speeds.min(), speeds.max(), drifts.min(), drifts.max()
            counts = len(tested), distinct, int(distinct >= TEST_DRIFTS)
            rows.append((model, side, len(runs), *ranges, *counts))
    return pd.DataFrame(rows, columns=CONTRACTS["standard_coverage"].names()).round(3)


def _approaches(driving: Driving, standard: Standard) -> pd.DataFrame:
    """All that is the same for every system, and as `excluded` why none can be judged on it."""
    timeline = driving.timeline
    runs = driving.excursions.query("reason != 'new_lane'")
    # A review says that the car crossed, but not what the tracker failed to see of it.
    was_unclear = runs["departure"] & runs["found_as"].isin([*_UNSEEN, ADDED])
    runs = runs.assign(
        reason=runs["reason"].mask(was_unclear, runs["found_as"].replace(ADDED, "never_seen"))
    )
    ends = runs["end_clock"].mask(runs["reason"] == "touch", -np.inf).groupby(runs["side"])
    earlier_end = ends.cummax().groupby(runs["side"]).shift(fill_value=-np.inf) + 2 * JITTER
    set_out = np.maximum(runs["start_clock"] - (runs["time"] - runs["approach"]), earlier_end)
    runs = runs.assign(set_out=set_out, earlier_end=earlier_end)
    courses = [_course(timeline, run, standard.margin) for run in runs.itertuples()]
    safe_until, beyond_at, curvature = np.reshape(courses, (-1, 3)).T
    (gentle, steep), tolerance = standard.drifts, runs["drift_error"].clip(0.005, 0.08)
    is_followed = runs["reason"].isin(_FOLLOWED)
    # A car that was lost on its way may have sped up unseen.
    is_too_gentle = (runs["drift"] < gentle - tolerance) & (runs["reason"] != "lines_lost")
    reasons = {
        "intended": runs["intended"],
        "tracker_error": runs["reason"] == "tracker_error",
        "speed": _is_other_speed(runs["speed"], standard) | (runs["reason"] == "slow"),
        "bend": np.abs(curvature) > STRAIGHT,
        "turned_back": is_followed & np.isinf(safe_until),
        "drift": is_followed & (is_too_gentle | (runs["drift"] > steep + tolerance)),
        "lines_lost": is_followed & runs["drift"].isna(),
        "": is_followed,
    }
    excluded = np.select(list(reasons.values()), list(reasons), runs["reason"].to_numpy(str))
    return runs.assign(safe_until=safe_until, beyond_at=beyond_at, excluded=excluded)


def _course(timeline: FrameTimeline, run: Any, latest: float) -> tuple[float, float, float]:
    """Until when the car is known to be short of the latest margin, when it is known to be beyond
    it, and how the road bends. Both times are infinite if the car was seen to turn back."""
    first, start, last = timeline.frame_at(np.array([run.set_out, run.start_clock, run.end_clock]))
    clock = timeline.clock
    margins = timeline.tracks[f"smooth_{run.side}"].to_numpy()
    bends = np.prod(
        [timeline.tracks[n].to_numpy()[first : start + 1] for n in ("side", "curvature")], 0
    )
    curvature = float(np.nanmean(bends)) if np.isfinite(bends).any() else np.nan
    # The frames in which the line was seen, from the last before the crossing to the first after.
    seen = np.flatnonzero(timeline.tracks[f"seen_{run.side}"].to_numpy(bool)[first : last + _AHEAD])
    seen += first
    before = np.searchsorted(seen, first if latest > 0 else start, side="right") - 1
    approach = seen[max(before, 0) : np.searchsorted(seen, last, side="right") + 1]
    if not len(approach):
        return -np.inf, np.inf, curvature
    time = np.append(clock[approach], np.inf)
    margin = np.append(margins[approach], 0)
    is_break = np.append(timeline.begins_stretch[approach[1:]] | (np.diff(approach) > 1), True)
    if run.closest <= latest:  # Frames may miss the very peak.
        at = int((margin[:-1] <= max(latest, margin[:-1].min())).argmax())
        if not at or is_break[at - 1]:
            return time[at - 1] if at else -np.inf, time[at], curvature
        moment = np.interp(-latest, -margin[at - 1 : at + 1], time[at - 1 : at + 1])
        return moment, moment, curvature
    travel = (margin[:-1] + margin[1:] - 2 * latest) / UNSEEN_DRIFT
    hidden = is_break & (travel <= np.diff(time)) & (approach <= last)
    return time[hidden.argmax()] if hidden.any() else np.inf, np.inf, curvature


def _unseen_runs(blind: pd.DataFrame, standard: Standard) -> pd.DataFrame:
    """The blind spells that no approach accounts for."""
    blind = blind[blind["excursions"] == 0]
    excluded = np.where(_is_other_speed(blind["speed"], standard), "speed", "never_seen")
    return blind[["drive", "time", "speed"]].assign(side="", excluded=excluded)


def _is_other_speed(speed: "pd.Series[float]", standard: Standard) -> "pd.Series[bool]":
    return speed.notna() & ~(3.6 * speed).round().between(*standard.speeds)


def _judged(trial: SystemRun, runs: pd.DataFrame) -> pd.DataFrame:
    """The regulation sets no earliest moment, so any warning of the approach counts."""
    timeline = trial.driving.timeline
    seen = runs[runs["side"] != ""]
    sides, set_out, safe_until, beyond_at, until = (
        seen[name].to_numpy(float)
        for name in ("side_bit", "set_out", "safe_until", "beyond_at", "end_clock")
    )
    began, opposite = (
        _first_on(trial.alarms, side_bits, set_out) for side_bits in (sides, BOTH - sides)
    )
    unlogged = np.append(0, np.cumsum(~trial.scope))
    due = timeline.frame_at(np.minimum(beyond_at, until))
    is_logged = unlogged[due + 1] == unlogged[timeline.frame_at(set_out)]
    is_beyond = np.isfinite(beyond_at)
    reasons = {
        "in_time": began <= safe_until + JITTER,
        "not_logged": ~is_logged,
        "lines_lost": ~is_beyond | (began <= beyond_at),
        "late": began <= until,
        "wrong_side": opposite <= until,
    }
    reason = pd.Series(np.select(list(reasons.values()), list(reasons), "silent"), seen.index)
    # One that was on already is placed where this approach began.
    onset = np.where(began < set_out - 1, set_out, np.maximum(began, seen["earlier_end"]))
    margin = timeline.margin_at(np.minimum(onset, until), (seen["side"] == "left").to_numpy())
    return runs.assign(
        reason=runs["excluded"].mask(runs["excluded"] == "", reason),
        margin_at_onset=pd.Series(np.where(began <= until, margin, np.nan), seen.index),
    )


def _first_on(alarms: Alarms, sides: Floats, since: Floats) -> Floats:
    """For each side and moment, the start of the first such alarm that is on then or later."""
    began = np.full(len(since), np.inf)
    for side in SIDES.values():
        starts, ends, _ = alarms.to(side)
        began[sides == side] = np.append(starts, np.inf)[
            np.searchsorted(ends, since[sides == side])
        ]
    return began
