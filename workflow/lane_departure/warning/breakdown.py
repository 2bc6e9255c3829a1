"""Where the misses and the false alarms occur, and what more or less lead would cost."""

from itertools import pairwise

import numpy as np
import pandas as pd

from lane_departure.warning.curves import read_at
from lane_departure.warning.system_runs import SystemRun

# The cuts between levels, and the factor from the unit of `events` to that of the levels.
LEVELS = {
    "speed": ((40, 65, 90), 3.6),  # km/h
    "curvature": ((1, 3), 1),  # 1/km
    "drift": ((0.1, 0.3, 0.5), 1),  # m/s
    "line_confidence": ((0.5, 0.8), 1),
    "closest": ((-0.3, 0, 0.1, 0.2), 1),  # m
}
FACTORS = ("speed", "side", "curvature", "drift", "line_confidence", "closest", "vehicle")
_COUNTED = ["timely", "late", "missed", "false_alarm"]


def breakdown(events: pd.DataFrame) -> pd.DataFrame:
    events = events[events["outcome"].isin(_COUNTED)]
    outcomes = pd.DataFrame({name: events["outcome"] == name for name in _COUNTED})
    tables = []
    for factor in FACTORS:
        level = events[factor]
        if factor in LEVELS:
            cuts, scale = LEVELS[factor]
            names = [
                f"< {cuts[0]}",
                *(f"{a} … {b}" for a, b in pairwise(cuts)),
                f"≥ {cuts[-1]}",
            ]
            level = pd.cut(level * scale, [-np.inf, *cuts, np.inf], right=False, labels=names)
        keys = [events["model"], events["part"], level.rename("level")]
        counts = outcomes.groupby(keys, observed=True).sum().reset_index()
        tables.append(counts.assign(factor=factor, level=counts["level"].astype("str")))
    table = pd.concat(tables).rename(columns={"false_alarm": "false_alarms"})
    table["departures"] = table[_COUNTED[:3]].sum(axis=1)
    return table[
        ["model", "part", "factor", "level", "departures", "late", "missed", "false_alarms"]
    ]


def lead_demand(trial: SystemRun, target: float, beyond: float) -> pd.DataFrame:
    """The false alarms that it takes to warn of the target share, so long before a margin.

    The margins are the line and `beyond`, each for the departures that reach it. A logged system
    has one threshold, and so has one row for each: the lead that it gives to that share.
    """
    judge = trial.driving.judge
    timeline = trial.driving.timeline
    rows = []
    margins = timeline.tracks[["smooth_left", "smooth_right"]].min(axis=1).to_numpy()
    deep = np.append(timeline.clock[margins <= beyond], np.inf)
    reached = deep[np.searchsorted(deep, judge.crossed)]
    later = np.where(reached <= judge.returned + 1e-3, reached - judge.crossed, np.nan)
    tally = trial.driving.tally(trial.curve, trial.scope)
    rates = tally.false_alarms.sum(axis=0)[None] * 100 / max(tally.kilometres.sum(), 1e-9)
    before_line = np.array([point.leads for point in trial.curve])
    for margin, extra in ((0.0, np.zeros(len(later))), (beyond, later)):
        leads = (before_line + extra)[:, trial.departures & ~np.isnan(extra)]
        leads = np.nan_to_num(leads, nan=-np.inf)
        if not leads.size:
            continue
        usual_lead = [np.quantile(leads[0], 1 - target, method="lower")]
        for lead in np.linspace(0, judge.horizon, 11).round(3) if trial.system else usual_lead:
            timely = (leads >= lead).mean(axis=1)[None]
            rate = read_at(timely, rates, np.array([[target]]))[0, 0]
            rows += [(margin, lead, leads.shape[1], rate)] if np.isfinite(lead) else []
    columns = ["margin", "lead", "departures", "false_alarms_per_100km"]
    return pd.DataFrame(rows, columns=columns).assign(model=trial.name)
