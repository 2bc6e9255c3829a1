"""Asks how many false alarms it would take to warn of the target share with more or less lead.

There are answers for two margins, each on the departures that reach it: the line itself, and the
standard's latest margin. A trained system is asked for each of several leads, and the answer is
read off its curve. An untuned system has one threshold, and so one lead for the target share.
"""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.settings import DriveSettings
from lane_departure.warning.curves import false_alarms_at
from lane_departure.warning.driving import Driving
from lane_departure.warning.judged_systems import JudgedSystem
from lane_departure.warning.system_runs import SystemRun

_LEADS_TRIED = 11  # evenly spaced from 0 s to one horizon
_RETURN_TOLERANCE = 1e-3  # s by which a frame may follow a departure's end and still belong to it
_LEAST_KILOMETRES = 1e-9  # so that no rate divides by zero


def seconds_from_line_to(margin: float, driving: Driving) -> Floats:
    """Return how long after its crossing each departure reaches a margin; NaN if it never does."""
    judge = driving.judge
    timeline = driving.timeline
    nearer_margins = np.fmin(timeline.tracks["smooth_left"], timeline.tracks["smooth_right"])
    times_beyond = np.append(timeline.clock[nearer_margins <= margin], np.inf)
    # If the car is beyond the margin at 11 and 31 s, crossings at 10, 20 and 40 s find 11, 31 and
    # infinity. The second is dropped if that departure was over before 31 s.
    reached_at = times_beyond[np.searchsorted(times_beyond, judge.crossed)]
    is_reached = reached_at <= judge.returned + _RETURN_TOLERANCE
    return np.where(is_reached, reached_at - judge.crossed, np.nan)


def warned_by_lead(system_run: SystemRun, delays: Floats) -> pd.DataFrame:
    """Return how many departures a trained system `warned` of at least `lead` s before a margin.

    There is a row for each lead and each `point` of its curve, once for the line and once with
    `to_latest` for the latest margin. `delays` is what `seconds_from_line_to` gives for that.
    """
    demanded = np.linspace(0, system_run.driving.judge.horizon, _LEADS_TRIED).round(3)
    # A row for each threshold, and a column for each departure. A missed one has NaN.
    leads_to_line = np.array([outcomes.leads for outcomes in system_run.curve])
    points = np.arange(len(leads_to_line))
    warned = []
    for leads in (leads_to_line, leads_to_line + delays):
        in_scope = leads[:, system_run.departures_in_scope]
        warned += [(in_scope >= lead - JITTER).sum(axis=1) for lead in demanded]
    keys = pd.MultiIndex.from_product(
        [[False, True], demanded, points], names=["to_latest", "lead", "point"]
    )
    return pd.DataFrame({"warned": np.concatenate(warned)}, keys).reset_index()


def lead_demand(system: JudgedSystem, settings: DriveSettings) -> pd.DataFrame:
    """Return a system's rows of the table `lead_demand`."""
    target = settings.timely_share
    tally = system.curve_within(system.scope)
    kilometres = max(tally.kilometres.sum(), _LEAST_KILOMETRES)
    rates = tally.false_alarms.sum(axis=0) * 100 / kilometres  # for each threshold

    at_line = system.table("departures")
    at_latest = at_line.dropna(subset="delay")
    at_latest = at_latest.assign(lead=at_latest["lead"] + at_latest["delay"])

    rows = []
    for to_latest, margin in ((False, 0.0), (True, settings.standard.margin)):
        departures = at_latest if to_latest else at_line
        if departures.empty:
            continue
        if system.is_trained:
            warned_by = _warned_at_each_lead(system, to_latest)
        else:
            warned_by = _warned_at_own_lead(departures["lead"].to_numpy(float), target)
        for lead, warned in warned_by.items():
            shares = warned / len(departures)
            # `false_alarms_at` takes a row for each curve, and here is just one.
            rate = false_alarms_at(shares[None], rates[None], np.array([[target]]))[0, 0]
            rows.append((margin, lead, len(departures), rate))
    return pd.DataFrame(rows, columns=["margin", "lead", "departures", "false_alarms_per_100km"])


def _warned_at_each_lead(system: JudgedSystem, to_latest: bool) -> dict[float, Floats]:
    """Return for each lead in s how many departures got it, at each of the system's thresholds."""
    counts = system.table("warned_by_lead")
    counts = counts[counts["to_latest"] == to_latest]
    sums = counts.pivot_table("warned", index="lead", columns="point", aggfunc="sum")
    return dict(zip(sums.index, sums.to_numpy(float), strict=True))


def _warned_at_own_lead(leads: Floats, target: float) -> dict[float, Floats]:
    """Return the lead that the target share gets, with how many of the `leads` reach it."""
    leads = np.nan_to_num(leads, nan=-np.inf)  # A missed departure has the worst lead of all.
    lead_given = float(np.quantile(leads, 1 - target, method="lower"))
    if not np.isfinite(lead_given):  # The system misses too many departures to reach the target.
        return {}
    return {lead_given: np.array([(leads >= lead_given - JITTER).sum()], dtype=float)}
