"""Whether one system reaches what `require` demands. What cannot be judged is not met."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lane_departure.core.contracts import CONTRACTS
from lane_departure.core.estimates import Estimate
from lane_departure.logs.settings import DriveSettings, Requirements
from lane_departure.logs.sides import SIDES
from lane_departure.warning.system_runs import SystemRun
from lane_departure.warning.uncertainty import exact_rate, exact_share

Row = dict[str, object]


def acceptance(trial: SystemRun, runs: pd.DataFrame, settings: DriveSettings) -> pd.DataFrame:
    """`runs` holds the system's rows of the table `standard`."""
    assert settings.require
    table = pd.DataFrame(_requirements(trial, runs, settings.require))
    table = table.assign(system=trial.name, met=(table["verdict"] == "met") * 1)
    return table[CONTRACTS["acceptance"].names()]


def _requirements(trial: SystemRun, runs: pd.DataFrame, required: Requirements) -> Iterator[Row]:
    tally = trial.tally
    resampler = trial.driving.resampler
    if required.standard:
        passed, failed, unjudged = (
            (runs["verdict"] == verdict).sum() for verdict in ("passed", "failed", "not_judged")
        )
        judged = runs[runs["verdict"].isin(["passed", "failed"])]
        unjudged += len(SIDES.keys() - set(judged["side"]))  # A side without a run counts as one.
        found = exact_share(passed, passed + failed)
        at_worst = passed / (passed + failed + unjudged)
        yield _row("standard", 1.0, found, unjudged, at_worst)
    if required.timely is not None:
        timely = tally.timely[:, 0]
        departures = tally.departures
        found = resampler.share(timely, departures)
        found = exact_share(timely.sum(), departures.sum()).spanning(found)
        unjudged = _unjudged_departures(trial)
        at_worst = exact_share(timely.sum(), departures.sum() + unjudged).value
        yield _row("timely", required.timely, found, unjudged, at_worst, required.whole_interval)
    if (most := required.false_alarms_per_100km) is not None:
        false = tally.false_alarms[:, 0]
        hundreds = tally.kilometres / 100
        found = exact_rate(false.sum(), hundreds.sum()).spanning(resampler.rate(false, hundreds))
        unjudged = tally.unverifiable.sum()
        at_worst = exact_rate(false.sum() + unjudged, hundreds.sum()).value
        name = "false_alarms_per_100km"
        yield _row(name, most, found, unjudged, at_worst, required.whole_interval, sign=-1)


def _unjudged_departures(trial: SystemRun) -> int:
    """Those at which the system was not logged, and all that the tracker may have missed."""
    driving = trial.driving
    excursions = driving.excursions
    blind = trial.rows_of_its_drives(driving.unresolved_dropouts)
    may_be = excursions["in_doubt"] & ~excursions["intended"] & (excursions["reason"] != "touch")
    cases = driving.judge.departures[~trial.departures], excursions[may_be]
    return sum(len(trial.rows_of_its_drives(table)) for table in cases) + int(blind["hidden"].sum())


def _row(
    name: str,
    limit: float,
    found: Estimate,
    unjudged: float,
    at_worst: float,
    whole_interval: bool = False,
    sign: int = 1,
) -> Row:
    """`sign` is -1 if the limit is an upper one."""

    def reaches(*values: float) -> bool:
        return all(sign * (value - limit) >= -1e-9 for value in values)

    if reaches(found.value, at_worst, *(found if whole_interval else ())):
        verdict = "met"
    else:
        verdict = "not_judged" if np.isnan(found.value) or reaches(found.value) else "not_met"
    return {"requirement": name, "limit": limit, **found._asdict()} | {
        "unjudged": int(unjudged),
        "at_worst": at_worst,
        "verdict": verdict,
    }
