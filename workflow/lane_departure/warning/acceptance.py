"""The gate: decides whether one system meets each requirement of the setting `require`.

There are three requirements: passing every run under the standard, a least share of timely
warnings, and a highest rate of false alarms. Each is measured twice. Its *value* comes from the
cases that could be judged. Its value *at worst* also counts every other case against the system.

- `met`: both reach the limit. With `whole_interval`, so must both ends of the 95% interval.
- `not_met`: the value does not reach the limit.
- `not_judged`: there is no value, or it reaches the limit but is not sure to.

So what cannot be judged is never a pass.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.contracts import CONTRACTS
from lane_departure.core.estimates import Estimate
from lane_departure.logs.settings import DriveSettings, Requirements
from lane_departure.logs.sides import SIDES
from lane_departure.warning.system_runs import SystemRun
from lane_departure.warning.uncertainty import exact_rate, exact_share

_TOLERANCE = 1e-9  # A value that misses its limit by a mere rounding error still reaches it.


class _Measured(NamedTuple):
    """A system's result on one requirement."""

    estimate: Estimate
    """The value from the cases that could be judged, with its 95% interval."""
    unjudged: float
    """How many cases could not be judged."""
    at_worst: float
    """The value if all of those went against the system."""


class _Limit(NamedTuple):
    """The least value that a requirement allows or, if `is_upper`, the greatest."""

    value: float
    is_upper: bool = False

    def is_reached_by(self, measured: float) -> bool:
        """Return whether a measured value is allowed. NaN never is."""
        to_spare = self.value - measured if self.is_upper else measured - self.value
        return to_spare >= -_TOLERANCE


def acceptance(system_run: SystemRun, runs: pd.DataFrame, settings: DriveSettings) -> pd.DataFrame:
    """Return the table `acceptance`, which has a row with a verdict for each requirement.

    `runs` holds the system's rows of the table `standard`: one for each approach to a line.
    """
    assert settings.require
    table = pd.DataFrame(_rows(system_run, runs, settings.require))
    table = table.assign(system=system_run.name, met=(table["verdict"] == "met").astype(int))
    return table[CONTRACTS["acceptance"].names()]


def _rows(
    system_run: SystemRun, runs: pd.DataFrame, required: Requirements
) -> Iterator[dict[str, object]]:
    """Yield a row for each requirement that is set."""
    if required.standard:
        yield _row("standard", _Limit(1.0), _share_passed(runs), whole_interval=False)
    if required.timely is not None:
        limit = _Limit(required.timely)
        yield _row("timely", limit, _timely_share(system_run), required.whole_interval)
    if required.false_alarms_per_100km is not None:
        limit = _Limit(required.false_alarms_per_100km, is_upper=True)
        measured = _false_alarms_per_100km(system_run)
        yield _row("false_alarms_per_100km", limit, measured, required.whole_interval)


def _share_passed(runs: pd.DataFrame) -> _Measured:
    """Return the share of the runs that passed under the standard."""
    verdicts = runs["verdict"]
    passed = (verdicts == "passed").sum()
    failed = (verdicts == "failed").sum()
    # Both sides must be tested, so a side without a judged run counts as one unjudged run.
    judged_sides = set(runs["side"][verdicts.isin(["passed", "failed"])])
    untested_sides = SIDES.keys() - judged_sides
    unjudged = (verdicts == "not_judged").sum() + len(untested_sides)
    at_worst = passed / (passed + failed + unjudged)
    return _Measured(exact_share(passed, passed + failed), unjudged, at_worst)


def _timely_share(system_run: SystemRun) -> _Measured:
    """Return the share of the departures that the system warned of in time."""
    timely = system_run.tally.timely[:, 0]
    departures = system_run.tally.departures
    resampled = system_run.driving.resampler.share(timely, departures)
    # Resampling gives no interval for very few vehicles, but the exact interval is there even then.
    estimate = exact_share(timely.sum(), departures.sum()).spanning(resampled)
    unjudged = _unjudged_departures(system_run)
    at_worst = exact_share(timely.sum(), departures.sum() + unjudged).value
    return _Measured(estimate, unjudged, at_worst)


def _false_alarms_per_100km(system_run: SystemRun) -> _Measured:
    """Return the rate of false alarms. The unjudged cases are the unverifiable alarms."""
    tally = system_run.tally
    false_alarms = tally.false_alarms[:, 0]
    hundreds_of_km = tally.kilometres / 100
    resampled = system_run.driving.resampler.rate(false_alarms, hundreds_of_km)
    estimate = exact_rate(false_alarms.sum(), hundreds_of_km.sum()).spanning(resampled)
    unjudged = tally.unverifiable.sum()
    at_worst = exact_rate(false_alarms.sum() + unjudged, hundreds_of_km.sum()).value
    return _Measured(estimate, unjudged, at_worst)


def _unjudged_departures(system_run: SystemRun) -> int:
    """Return how many departures there may have been on which the system could not be judged.

    They are those at which it was not logged, and all that the tracker may have missed.
    """
    driving = system_run.driving
    excursions = driving.excursions
    may_be_departure = (
        excursions["in_doubt"] & ~excursions["intended"] & (excursions["reason"] != "touch")
    )
    out_of_scope = driving.judge.departures[~system_run.departures_in_scope]

    not_logged = system_run.rows_of_its_drives(out_of_scope)
    in_doubt = system_run.rows_of_its_drives(excursions[may_be_departure])
    dropouts = system_run.rows_of_its_drives(driving.unresolved_dropouts)
    return len(not_logged) + len(in_doubt) + int(dropouts["hidden"].sum())


def _row(name: str, limit: _Limit, measured: _Measured, whole_interval: bool) -> dict[str, object]:
    return {
        "requirement": name,
        "limit": limit.value,
        **measured.estimate._asdict(),
        "unjudged": int(measured.unjudged),
        "at_worst": measured.at_worst,
        "verdict": _verdict(limit, measured, whole_interval),
    }


def _verdict(limit: _Limit, measured: _Measured, whole_interval: bool) -> str:
    """Return "met", "not_met" or "not_judged", by the rule at the top of this file."""
    estimate = measured.estimate
    must_reach = [estimate.value, measured.at_worst]
    if whole_interval:
        must_reach += [estimate.low, estimate.high]
    if all(limit.is_reached_by(value) for value in must_reach):
        return "met"
    if np.isnan(estimate.value) or limit.is_reached_by(estimate.value):
        return "not_judged"
    return "not_met"
