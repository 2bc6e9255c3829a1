"""Why each departure and each alarm got its outcome: a `reason`, and the seconds that it names."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Columns, Floats, Integers, Mask
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.sides import BOTH, SIDES
from lane_departure.warning.judge import EXCUSED, FALSE, UNVERIFIABLE
from lane_departure.warning.system_runs import SystemRun

Reasons = dict[str, tuple[Mask, Floats | float]]
"""In order: for each reason, where it applies and its seconds. The first that applies is given."""


def departure_reasons(trial: SystemRun) -> Columns:
    judge = trial.driving.judge
    timeline = trial.driving.timeline
    leads = trial.outcomes.leads
    crossed = judge.crossed
    sides = judge.departures["side_bit"].to_numpy(np.int64)
    due = crossed - judge.horizon - JITTER
    began, ended, following = _alarms_around(trial, judge.returned, sides)
    _, other_ended, _ = _alarms_around(trial, judge.returned, BOTH - sides)

    def any_frame(chosen: Mask) -> Mask:
        """Within the horizon before each crossing."""
        times = timeline.clock[chosen]
        return np.searchsorted(times, crossed) > np.searchsorted(times, due)

    signalling = timeline.tracks["signalling"].to_numpy()
    is_trained = trial.system is not None
    is_muted = np.zeros(len(crossed), dtype=bool)
    for side in SIDES.values():
        is_muted |= (sides == side) & ~any_frame(signalling & side == 0)
    return _first_that_applies(
        {
            "in_time": (judge.timely(leads), leads),
            "too_late": (leads >= 0, leads),
            "after_crossing": (leads < 0, -leads),
            "already_on": (ended >= due, began - crossed),
            "camera_blind": (~any_frame(timeline.tracks["since"].notna().to_numpy()), np.nan),
            "muted": (is_trained & is_muted, np.nan),
            "off_duty": (is_trained & ~any_frame(timeline.on_duty), np.nan),
            "wrong_side": (other_ended >= due, np.nan),
            "after_return": (following <= judge.returned + judge.grace, following - crossed),
            "ended_early": (ended >= crossed - 2 * judge.grace, ended - crossed),
            "silent": (np.ones(len(crossed), dtype=bool), np.nan),
        }
    )


def alarm_reasons(trial: SystemRun) -> Columns:
    driving = trial.driving
    found = trial.outcomes
    excursions = driving.excursions
    grace = driving.judge.grace

    def following(chosen: "pd.Series[bool]", sides: Integers, within: float) -> pd.DataFrame:
        return _following(excursions[chosen], found.onsets, sides, within)

    def follows(chosen: "pd.Series[bool]") -> Mask:
        return following(chosen, found.sides, grace)["start_clock"].notna().to_numpy()

    reason = excursions["reason"]
    is_meant = excursions["intended"] | (reason == "new_lane")
    is_doubtful = ~is_meant & ~reason.isin(["departure", "touch", "tracker_error"])
    over = following(reason == "touch", found.sides, grace)["seconds_over"].to_numpy()
    later, opposite = (
        following(excursions["departure"], sides, within)["start_clock"].to_numpy() - found.onsets
        for sides, within in ((found.sides, 3 * grace), (BOTH - found.sides, grace))
    )
    is_excused = found.kinds == EXCUSED
    is_open = found.kinds == UNVERIFIABLE
    return _first_that_applies(
        {
            "intended": (is_excused & follows(is_meant), np.nan),
            "signalled": (is_excused, np.nan),
            "in_doubt": (is_open & follows(is_doubtful), np.nan),
            "lines_lost": (is_open, np.nan),
            "repeat": (found.ages > 0, found.ages),
            "tracker_error": (follows(reason == "tracker_error"), np.nan),
            "touch": (~np.isnan(over), over),
            "other_side": (~np.isnan(opposite), np.nan),
            "too_early": (~np.isnan(later), later),
            "stayed_in_lane": (found.kinds == FALSE, grace),
        }
    )


def _first_that_applies(reasons: Reasons) -> Columns:
    applies, seconds = zip(*reasons.values(), strict=True)
    return {
        "reason": np.select(applies, list(reasons), ""),
        "reason_seconds": np.select(applies, seconds, np.nan),
    }


def _alarms_around(trial: SystemRun, moments: Floats, sides: Integers) -> Floats:
    """For each moment and side: when the latest alarm began and ended, and the next begins."""
    found = np.full((3, len(moments)), np.nan)
    for side in SIDES.values():
        (starts, ends, _), asked = trial.alarms_as_judged.to(side), sides == side
        count = np.searchsorted(starts, moments[asked] + JITTER, side="right")
        found[:2, asked] = np.append(np.nan, starts)[count], np.append(np.nan, ends)[count]
        found[2, asked] = np.append(starts, np.nan)[count]
    return found


def _following(
    excursions: pd.DataFrame, moments: Floats, sides: Integers, within: float
) -> pd.DataFrame:
    """For each moment, an excursion on one of its sides that is under way or begins `within`."""
    table = excursions[["start_clock", "seconds_over"]].reset_index(drop=True)
    places = np.full(len(moments), -1)
    for side in SIDES.values():
        own = np.flatnonzero(excursions["side_bit"] == side)
        ends = np.maximum.accumulate(excursions["end_clock"].to_numpy()[own])
        first = np.searchsorted(ends, moments - JITTER)
        starts = np.append(table["start_clock"].to_numpy()[own], np.inf)[first]
        meets = (sides & side > 0) & (starts <= moments + within + JITTER)
        places[meets] = own[first[meets]]
    return table.reindex(places)
