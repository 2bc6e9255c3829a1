"""Decides for each approach to a line whether a system warned as early as a regulation demands.

By default that is Regulation (EU) 2021/646: a warning must come before the car is 0.3 m beyond the
line, which is the *latest margin*. The module `standard_runs` finds the approaches, called *runs*,
and excludes those on which no system can be judged. On each of the others, a system has:

- `passed` if a warning for that side was on at some time from when the car set out until it reached
  the latest margin. The regulation sets no earliest moment, but an alarm that was on in mid-lane
  already is no warning of this approach.
- `not_judged` if the logs cannot show whether it did, since its signal or the lines were missing.
- `failed` otherwise: it warned late, only for the other side, ever since mid-lane, or not at all.

This is no type approval, which takes a test track, reference instruments and a technical service.
"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers
from lane_departure.core.contracts import CONTRACTS, VERDICTS
from lane_departure.logs.drives.crossings import MIN_TIME_OVER
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.settings import Standard
from lane_departure.logs.sides import BOTH, SIDES
from lane_departure.logs.units import KMH_PER_MPS
from lane_departure.warning.driving import Driving
from lane_departure.warning.frame_timeline import Alarms, FrameTimeline
from lane_departure.warning.standard_runs import standard_runs
from lane_departure.warning.system_runs import SystemRun

# The regulation's own test is driven at one speed, with two different drifts to each side.
_TEST_SPEED = 70  # km/h
_TEST_SPEED_TOLERANCE = 3  # km/h
_TEST_DRIFT_COUNT = 2
_LEAST_DRIFT_DIFFERENCE = 0.05  # m/s; drifts that differ by less are the same


def against_standard(
    system_runs: Iterable[SystemRun], driving: Driving, standard: Standard
) -> pd.DataFrame:
    """Return the table `standard`, with a `verdict` and its `reason` for each system and run.

    A run is an approach to a line, or a dropout in which one may have gone unseen.
    """
    runs = standard_runs(driving, standard)
    verdicts = {each.name: runs_with_verdicts(each, runs) for each in system_runs}
    return standard_table(verdicts, standard)


def standard_table(verdicts: Mapping[str, pd.DataFrame], standard: Standard) -> pd.DataFrame:
    """Return the table `standard`, from what `runs_with_verdicts` gave for each system."""
    tables = [
        runs.assign(model=name).sort_values(["drive", "time"]) for name, runs in verdicts.items()
    ]
    columns = CONTRACTS["standard"].names()
    if not tables:
        return pd.DataFrame(columns=columns)

    table = pd.concat(tables, ignore_index=True)
    table = table.assign(
        in_scope=(table["verdict"] != "out_of_scope").astype(int),
        passed=(table["verdict"] == "passed").astype(int),
        latest_margin=standard.margin,
    )
    return table[columns].round(3)


def coverage(table: pd.DataFrame) -> pd.DataFrame:
    """Return for each system and side whether the judged runs make up the regulation's own test.

    `table` is the table `standard`. The result also gives the range of those runs' speeds, in km/h,
    and of their drifts, in m/s.
    """
    rows = []
    for model, runs in table.groupby("model", sort=False):
        judged = runs[runs["verdict"].isin(["passed", "failed"])]
        for side in SIDES:
            on_side = judged[judged["side"] == side]
            rows.append({"model": model, "side": side} | _coverage_of(on_side))
    return pd.DataFrame(rows, columns=CONTRACTS["standard_coverage"].names()).round(3)


def covered_sides(judged_runs: pd.DataFrame) -> set[str]:
    """Return the sides on which one system's `judged_runs` make up the regulation's own test."""
    sides = judged_runs["side"]
    return {side for side in SIDES if _coverage_of(judged_runs[sides == side])["covered"]}


def _coverage_of(runs: pd.DataFrame) -> dict[str, float]:
    """Return the figures of `standard_coverage` for one system's judged runs to one side."""
    speeds = KMH_PER_MPS * runs["speed"]
    drifts = runs["drift"]
    is_at_test_speed = (speeds.round() - _TEST_SPEED).abs() <= _TEST_SPEED_TOLERANCE
    test_drifts = drifts[is_at_test_speed]
    distinct_drifts = _count_distinct(test_drifts)
    return {
        "runs": len(runs),
        "slowest": speeds.min(),
        "fastest": speeds.max(),
        "gentlest": drifts.min(),
        "steepest": drifts.max(),
        "test_runs": len(test_drifts),
        "test_drifts": distinct_drifts,
        "covered": int(distinct_drifts >= _TEST_DRIFT_COUNT),
    }


def _count_distinct(drifts: Iterable[float]) -> int:
    """Return how many of the drifts differ enough to count: two of 0.20, 0.23 and 0.26 m/s."""
    count = 0
    last_counted = -np.inf
    for drift in sorted(drifts):
        if drift - last_counted >= _LEAST_DRIFT_DIFFERENCE:
            count += 1
            last_counted = drift
    return count


def runs_with_verdicts(system_run: SystemRun, runs: pd.DataFrame) -> pd.DataFrame:
    """Return the `runs` of `standard_runs`, with this system's `verdict` and its `reason` on each.

    `margin_at_onset` is the margin in m at which its alarm began.
    """
    approaches = runs[runs["side"] != ""]  # The other runs are dropouts.
    sides = approaches["side_bit"].to_numpy(np.int64)
    set_out = approaches["set_out"].to_numpy(float)
    held_since = approaches["held_since"].to_numpy(float)
    excursion_ends = approaches["end_clock"].to_numpy(float)
    beyond_at = approaches["beyond_at"].to_numpy(float)
    # A passage within a gap was interpolated, and may have come earlier.
    safe_until = approaches["safe_until"].to_numpy(float)
    blur = np.where(safe_until == beyond_at, approaches["gap"].clip(upper=MIN_TIME_OVER), 0)
    due_by = np.minimum(safe_until - blur, excursion_ends)

    alarms = system_run.alarms
    alarm_starts = _first_alarm_start(alarms, sides, set_out, held_since)
    any_starts = _first_alarm_start(alarms, sides, set_out, np.full(len(sides), -np.inf))
    opposite_starts = _first_alarm_start(alarms, BOTH - sides, set_out, held_since)
    decided_at = np.minimum(np.minimum(beyond_at, excursion_ends), alarm_starts)
    earliest = np.minimum(approaches["earliest_alarm"].to_numpy(float), alarm_starts)
    is_read = system_run.coverage.is_read(earliest, decided_at, sides)
    # The first of these that applies is the reason.
    conditions = {
        "not_logged": ~is_read & system_run.is_logged,
        "never_seen": ~is_read,
        "in_time": alarm_starts <= due_by + JITTER,
        # The car was never seen beyond the latest margin, or not until the alarm had come.
        "lines_lost": ~np.isfinite(beyond_at) | (alarm_starts <= beyond_at),
        "late": alarm_starts <= excursion_ends,
        "already_on": any_starts <= excursion_ends,
        "wrong_side": opposite_starts <= excursion_ends,
    }
    own_reasons = np.select(list(conditions.values()), list(conditions), default="silent")
    reasons = pd.Series(own_reasons, approaches.index).reindex(runs.index)
    margins = _margins_at_onset(system_run.driving.timeline, approaches, alarm_starts)

    # A run that is excluded for all systems keeps that as its reason.
    can_be_judged = (runs["excluded"] == "") | (runs["may_pass"] & (reasons == "in_time"))
    reasons = runs["excluded"].mask(can_be_judged, reasons)
    return runs.assign(
        reason=reasons,
        verdict=reasons.map(VERDICTS),
        margin_at_onset=pd.Series(margins, approaches.index),
    )


def _first_alarm_start(
    alarms: Alarms, sides: Integers, moments: Floats, earliest: Floats
) -> Floats:
    """Return for each moment the start of the first alarm for its side that is on then or later.

    An alarm that began before the moment's element of `earliest` is passed over.
    """
    starts = np.full(len(moments), np.inf)
    for side in SIDES.values():
        own = alarms.for_side(side)
        on_side = sides == side
        # With alarms at 2-4 s and 10-12 s, the moments 3, 5 and 13 s get 2, 10 and infinity.
        first_not_ended = np.searchsorted(own.ends, moments[on_side])
        first_not_early = np.searchsorted(own.starts, earliest[on_side] - JITTER)
        first = np.maximum(first_not_ended, first_not_early)
        starts[on_side] = np.append(own.starts, np.inf)[first]
    return starts


def _margins_at_onset(
    timeline: FrameTimeline, approaches: pd.DataFrame, alarm_starts: Floats
) -> Floats:
    """Return the margin in m as each approach's alarm began, or NaN if none came by its end."""
    excursion_ends = approaches["end_clock"].to_numpy(float)
    is_left = (approaches["side"] == "left").to_numpy()
    # An alarm that has been on since an earlier excursion is placed where that one ended.
    onsets = np.maximum(alarm_starts, approaches["earlier_end"].to_numpy(float))
    margins = timeline.margin_at(np.minimum(onsets, excursion_ends), is_left)
    return np.where(alarm_starts <= excursion_ends, margins, np.nan)
