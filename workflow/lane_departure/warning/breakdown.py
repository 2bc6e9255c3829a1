"""Shows where a system's misses and false alarms occur, and what more or less lead would cost.

`breakdown` counts the outcomes by one circumstance at a time, such as the speed or the vehicle.
`lead_demand` asks how many false alarms it would take to warn of the target share of departures
with a given lead, and reads the answer off the system's curve.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.units import KMH_PER_MPS
from lane_departure.warning.curves import false_alarms_at
from lane_departure.warning.driving import Driving
from lane_departure.warning.system_runs import SystemRun


class _Bins(NamedTuple):
    """The levels into which the values of a numeric column of `events` are sorted."""

    cuts: tuple[float, ...]
    """The borders between the levels."""
    scale: float = 1
    """The factor from the column's unit to that of the cuts."""


_BINS = {
    "speed": _Bins((40, 65, 90), scale=KMH_PER_MPS),  # km/h
    "curvature": _Bins((1, 3)),  # 1/km
    "drift": _Bins((0.1, 0.3, 0.5)),  # m/s
    "line_confidence": _Bins((0.5, 0.8)),
    "closest": _Bins((-0.3, 0, 0.1, 0.2)),  # m
}
_FACTORS = ("speed", "side", "curvature", "drift", "line_confidence", "closest", "vehicle")
_COUNTED_OUTCOMES = ["timely", "late", "missed", "false_alarm"]
_LEADS_TRIED = 11  # evenly spaced from 0 s to one horizon
_RETURN_TOLERANCE = 1e-3  # s by which a frame may follow a departure's end and still belong to it
_LEAST_KILOMETRES = 1e-9  # so that no rate divides by zero


def breakdown(events: pd.DataFrame) -> pd.DataFrame:
    """Return the departures, late and missed warnings and false alarms among the `events`.

    There is a row for each system, part, factor (such as "speed") and level (such as "40 … 65").
    """
    events = events[events["outcome"].isin(_COUNTED_OUTCOMES)]
    has_outcome = pd.DataFrame({name: events["outcome"] == name for name in _COUNTED_OUTCOMES})
    tables = []
    for factor in _FACTORS:
        keys = [events["model"], events["part"], _levels(events, factor).rename("level")]
        counts = has_outcome.groupby(keys, observed=True).sum().reset_index()
        tables.append(counts.assign(factor=factor, level=counts["level"].astype("str")))
    table = pd.concat(tables).rename(columns={"false_alarm": "false_alarms"})
    table["departures"] = table[["timely", "late", "missed"]].sum(axis=1)
    return table[
        ["model", "part", "factor", "level", "departures", "late", "missed", "false_alarms"]
    ]


def _levels(events: pd.DataFrame, factor: str) -> "pd.Series[str]":
    """Return each event's level of a factor: its bin for a number, or else the value itself."""
    if factor not in _BINS:
        return events[factor]
    cuts, scale = _BINS[factor]
    middle_labels = [f"{low} … {high}" for low, high in pairwise(cuts)]
    labels = [f"< {cuts[0]}", *middle_labels, f"≥ {cuts[-1]}"]
    return pd.cut(events[factor] * scale, [-np.inf, *cuts, np.inf], right=False, labels=labels)


def lead_demand(system_run: SystemRun, target: float, latest_margin: float) -> pd.DataFrame:
    """Return the false alarms that it takes to warn of the target share, `lead` s before a margin.

    There are rows for two margins, each on the departures that reach it: the line itself, and
    `latest_margin`. A trained system has a row for each of several leads. An untuned system has one
    threshold, and so just one row for each margin: the lead that it gives to the target share.

    Args:
        system_run: The system, with its curve.
        target: The share of the departures to warn of, from 0 to 1.
        latest_margin: The margin in m by which the standard demands a warning.
    """
    driving = system_run.driving
    tally = system_run.tally_within(system_run.scope, system_run.curve)
    kilometres = max(tally.kilometres.sum(), _LEAST_KILOMETRES)
    rates = tally.false_alarms.sum(axis=0) * 100 / kilometres  # for each threshold

    # A row for each threshold, and a column for each departure.
    leads_to_line = np.array([outcomes.leads for outcomes in system_run.curve])
    margins_with_delays = [
        (0.0, np.zeros(len(driving.judge.crossed))),
        (latest_margin, _seconds_from_line_to(latest_margin, driving)),
    ]
    rows = []
    for margin, delays in margins_with_delays:
        is_counted = system_run.departures_in_scope & ~np.isnan(delays)
        leads = (leads_to_line + delays)[:, is_counted]
        leads = np.nan_to_num(leads, nan=-np.inf)  # A missed departure has the worst lead of all.
        if not leads.size:
            continue
        for lead in _leads_to_demand(system_run, leads, target):
            timely_shares = (leads >= lead - JITTER).mean(axis=1)
            # `false_alarms_at` takes a row for each curve, and here is just one.
            rate = false_alarms_at(timely_shares[None], rates[None], np.array([[target]]))[0, 0]
            rows.append((margin, lead, leads.shape[1], rate))
    columns = ["margin", "lead", "departures", "false_alarms_per_100km"]
    return pd.DataFrame(rows, columns=columns).assign(model=system_run.name)


def _seconds_from_line_to(margin: float, driving: Driving) -> Floats:
    """Return how long after its crossing each departure reaches a margin; NaN if it never does."""
    judge = driving.judge
    timeline = driving.timeline
    nearer_margins = timeline.tracks[["smooth_left", "smooth_right"]].min(axis=1).to_numpy()
    times_beyond = np.append(timeline.clock[nearer_margins <= margin], np.inf)
    # If the car is beyond the margin at 11 and 31 s, crossings at 10, 20 and 40 s find 11, 31 and
    # infinity. The second is dropped if that departure was over before 31 s.
    reached_at = times_beyond[np.searchsorted(times_beyond, judge.crossed)]
    is_reached = reached_at <= judge.returned + _RETURN_TOLERANCE
    return np.where(is_reached, reached_at - judge.crossed, np.nan)


def _leads_to_demand(system_run: SystemRun, leads: Floats, target: float) -> list[float]:
    """Return the leads in s that get a row. `leads` has a row for each of the run's thresholds."""
    if system_run.system is not None:
        return list(np.linspace(0, system_run.driving.judge.horizon, _LEADS_TRIED).round(3))
    lead_given = np.quantile(leads[0], 1 - target, method="lower")
    # It is minus infinity if the system misses too many departures to reach the target at all.
    return [lead_given] if np.isfinite(lead_given) else []
