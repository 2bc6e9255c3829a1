"""Turns the judged alarms of all systems into the tables that the report is made from.

The main table is `warnings`. It gives each system's share of timely warnings and its rate of false
alarms, each with a 95% interval, and marks the system that is recommended. The other tables hold
what lies behind those figures: the comparisons, each fold's tuning, each vehicle's counts, the
trade-off curves and the single events.
"""

from dataclasses import asdict

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Tables
from lane_departure.core.contracts import CONTRACTS
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.units import SECONDS_PER_HOUR
from lane_departure.warning.alarms import System
from lane_departure.warning.breakdown import breakdown, lead_demand
from lane_departure.warning.cross_fitting import NO_FOLD, Tuning
from lane_departure.warning.events import DEPARTURE_OUTCOMES, event_tables
from lane_departure.warning.examples import example_timelines
from lane_departure.warning.judge import EXCUSED, FALSE
from lane_departure.warning.rules import TLC
from lane_departure.warning.system_comparisons import comparisons
from lane_departure.warning.system_names import SELECTED
from lane_departure.warning.system_runs import SystemRun, table_of_system_runs


def warning_tables(
    tuning: Tuning,
    runs_by_part: dict[str, list[SystemRun]],
    settings: DriveSettings,
) -> Tables:
    """Return every table about the warning systems, by name. `docs/tables.md` describes them.

    Args:
        tuning: What was chosen for each fold.
        runs_by_part: The runs of all systems, for the parts "validation" and "test".
        settings: Gives the target share, the lead that is needed and the standard.
    """
    target = settings.timely_share
    page_tables = event_tables(runs_by_part)
    events = page_tables.pop("events")
    compared = _comparisons_table(tuning, runs_by_part, target)
    headline_run = next(run for run in runs_by_part["test"] if run.name == tuning.headline)

    warnings = table_of_system_runs(runs_by_part, _row_of_figures)
    warnings = _with_ratio_to_tlc(warnings, compared)
    warnings = _with_best_marked(warnings, tuning)
    warnings = warnings.assign(
        target=target, min_lead=settings.lead_needed, unit=_resampled_unit(headline_run)
    )
    tables = {
        "warnings": warnings,
        "warning_comparisons": compared,
        "warning_folds": _folds_table(tuning),
        "warnings_by_vehicle": table_of_system_runs(runs_by_part, _by_vehicle),
        "warning_tradeoff": table_of_system_runs(runs_by_part, _tradeoff),
        "warning_breakdown": breakdown(events),
        "lead_demand": table_of_system_runs(
            runs_by_part, lambda run: lead_demand(run, target, settings.standard.margin)
        ),
        "lead_times": _lead_times(events),
        "events": events,
        "warning_examples": example_timelines(headline_run, events),
    }
    published = {
        name: table.reindex(columns=CONTRACTS[name].names()) for name, table in tables.items()
    }
    return published | page_tables


def summary_row(system_run: SystemRun) -> dict[str, float]:
    """Return a system's figures at its own threshold, by their columns in the table `warnings`."""
    driving = system_run.driving
    timeline = driving.timeline
    outcomes = system_run.outcomes
    tally = system_run.tally

    leads = outcomes.leads[system_run.departures_in_scope]
    is_timely = driving.judge.timely(leads)
    is_warned = ~np.isnan(leads)
    other_alarm_kinds = outcomes.kinds[system_run.scope[outcomes.frames]]
    departure_count = len(leads)
    alarm_count = int(is_warned.sum()) + len(other_alarm_kinds)

    hours = tally.hours.sum()
    hundreds_of_km = tally.kilometres.sum() / 100
    judged_vehicles = timeline.tracks["vehicle"][system_run.coverage.seconds > 0].unique()
    # A system may have no judged driving at all. Its rates are then NaN or infinite.
    with np.errstate(divide="ignore", invalid="ignore"):
        rates = {
            "departures_per_hour": departure_count / hours,
            "departures_per_100km": departure_count / hundreds_of_km,
            "alarms_per_hour": alarm_count / hours,
            "alarms_per_100km": alarm_count / hundreds_of_km,
        }
        alarm_share = _alarm_hours(system_run).sum() / hours
    return {
        **_figures_with_intervals(system_run),
        "departures": departure_count,
        "alarms": alarm_count,
        **rates,
        "late": int((is_warned & ~is_timely).sum()),
        "missed": int((~is_warned).sum()),
        "false_alarms": int(tally.false_alarms[:, 0].sum()),
        "excused": int((other_alarm_kinds == EXCUSED).sum()),
        "unverifiable": int(tally.unverifiable.sum()),
        "alarm_share": alarm_share,
        "duty_share": system_run.coverage.duty_share,
        "vehicles": len(judged_vehicles),
        "hours": hours,
        "kilometres": 100 * hundreds_of_km,
    }


def _figures_with_intervals(system_run: SystemRun) -> dict[str, float]:
    """Return the timely share, the rates of false alarms and the median lead, with intervals."""
    driving = system_run.driving
    resampler = driving.resampler
    tally = system_run.tally
    false_alarms = tally.false_alarms[:, 0]  # The tally has one column, for its own threshold.

    leads = system_run.outcomes.leads
    is_warned = system_run.departures_in_scope & ~np.isnan(leads)
    warned_blocks = driving.blocks[driving.judge.departure_frames[is_warned]]
    return {
        **resampler.share(tally.timely[:, 0], tally.departures).columns("timely"),
        **resampler.rate(false_alarms, tally.hours).columns("false_alarms_per_hour"),
        **resampler.rate(false_alarms, tally.kilometres / 100).columns("false_alarms_per_100km"),
        **resampler.median(leads[is_warned], warned_blocks).columns("lead"),
    }


def _alarm_hours(system_run: SystemRun) -> Floats:
    """Return for each frame its hours of judged driving if it is in scope and an alarm is on."""
    driving = system_run.driving
    is_counted = system_run.scope & driving.timeline.is_on(system_run.alarms)
    return np.asarray(system_run.coverage.seconds * is_counted / SECONDS_PER_HOUR)


def _row_of_figures(system_run: SystemRun) -> pd.DataFrame:
    """Return a system's row of the table `warnings`, without what depends on other systems."""
    return pd.DataFrame([summary_row(system_run) | _description(system_run)])


def _description(system_run: SystemRun) -> dict[str, object]:
    """Return the system's `kind` and, if it is a single trained system, its tuned values."""
    system = system_run.system
    if system is None:
        return {"kind": "logged" if system_run.is_logged else "own"}
    if system_run.name == SELECTED:
        return {"kind": SELECTED}
    return {"kind": "rule" if system.model is None else "model", **_tuned_values(system)}


def _tuned_values(system: System) -> dict[str, float]:
    """Return a system's constant, threshold and alarm logic, by their columns in the tables."""
    has_constant = system.constant != 0
    return {
        "constant": system.constant if has_constant else np.nan,
        "threshold": system.threshold,
        **asdict(system.logic),
        **system.levels,
    }


def _headline_by_part(tuning: Tuning) -> dict[str, str]:
    """Return the name of the system that each part's results are about."""
    return {"validation": tuning.choices[NO_FOLD].recommended, "test": tuning.headline}


def _comparisons_table(
    tuning: Tuning, runs_by_part: dict[str, list[SystemRun]], target: float
) -> pd.DataFrame:
    """Return a row for each pair of systems that is compared, in each part."""
    headlines = _headline_by_part(tuning)
    rows = []
    for part, system_runs in runs_by_part.items():
        for row in comparisons(system_runs, headlines[part], tuning.choices[NO_FOLD], target):
            rows.append(row | {"part": part})
    return pd.DataFrame(rows)


def _with_ratio_to_tlc(warnings: pd.DataFrame, compared: pd.DataFrame) -> pd.DataFrame:
    """Return the warnings with `ratio`: each system's false alarms over those of the rule `tlc`."""
    to_tlc = compared[compared["against"] == TLC]
    to_tlc = to_tlc.rename(columns={"low": "ratio_low", "high": "ratio_high"})
    ratios = to_tlc[["model", "part", "ratio", "ratio_low", "ratio_high"]]
    warnings = warnings.merge(ratios, how="left")
    # `tlc` is not compared with itself.
    return warnings.assign(ratio=warnings["ratio"].mask(warnings["model"] == TLC, 1.0))


def _with_best_marked(warnings: pd.DataFrame, tuning: Tuning) -> pd.DataFrame:
    """Return the warnings with the columns `chosen`, `headline` and `best_of_kind`, each 0 or 1."""
    choice = tuning.choices[NO_FOLD]
    names = warnings["model"]
    headline_names = warnings["part"].map(_headline_by_part(tuning))
    return warnings.assign(
        chosen=(names == choice.recommended).astype(int),
        headline=(names == headline_names).astype(int),
        best_of_kind=names.isin([choice.best_model, choice.best_rule]).astype(int),
    )


def _resampled_unit(system_run: SystemRun) -> str:
    """Return "drive" if each drive counts as a vehicle of its own, or else "vehicle"."""
    tracks = system_run.driving.timeline.tracks
    return "drive" if (tracks["vehicle"] == tracks["drive"]).all() else "vehicle"


def _folds_table(tuning: Tuning) -> pd.DataFrame:
    """Return a row for each held-out fold and system, with what the other folds chose for it."""
    rows = []
    for fold, tuned_by_name in tuning.tuned.items():
        if fold == NO_FOLD:
            continue
        recommended = tuning.choices[fold].recommended
        for name, tuned in tuned_by_name.items():
            row = {"fold": fold, "model": name, "chosen": int(name == recommended)}
            rows.append(row | _tuned_values(tuned.system))
    return pd.DataFrame(rows)


def _lead_times(events: pd.DataFrame) -> pd.DataFrame:
    """Return the departures among the events, with `timely` as 0 or 1."""
    departures = events[events["outcome"].isin(DEPARTURE_OUTCOMES)]
    return departures.assign(timely=(departures["outcome"] == "timely").astype(int))


def _by_vehicle(system_run: SystemRun) -> pd.DataFrame:
    """Return each vehicle's hours, false alarms and departures. `warned` counts the timely ones."""
    driving = system_run.driving
    outcomes = system_run.outcomes
    departure_frames = driving.judge.departure_frames
    is_timely = driving.judge.timely(outcomes.leads)

    def count_at_each_frame(event_frames: Integers) -> Integers:
        return np.bincount(event_frames, minlength=len(system_run.scope))

    by_frame = driving.timeline.tracks[["vehicle", "fold"]].assign(
        hours=system_run.coverage.seconds / SECONDS_PER_HOUR,
        alarm_hours=_alarm_hours(system_run),
        false_alarms=count_at_each_frame(outcomes.frames[outcomes.kinds == FALSE]),
        departures=count_at_each_frame(departure_frames),
        warned=count_at_each_frame(departure_frames[is_timely]),
    )
    in_scope = by_frame[system_run.scope]
    sums = in_scope.groupby(["vehicle", "fold"], sort=False, as_index=False).sum()
    return sums.astype({"fold": int})


def _tradeoff(system_run: SystemRun) -> pd.DataFrame:
    """Return the timely share and the false alarms per hour at each threshold of the curve."""
    tally = system_run.tally_within(system_run.scope, system_run.curve)
    with np.errstate(divide="ignore", invalid="ignore"):
        timely = tally.timely.sum(axis=0) / tally.departures.sum()
        rates = tally.false_alarms.sum(axis=0) / tally.hours.sum()
    thresholds = [point.threshold for point in system_run.sweep]
    if not thresholds:  # An untuned system has a single point, whose threshold is not known.
        thresholds = [np.nan]
    return pd.DataFrame({"threshold": thresholds, "timely": timely, "false_alarms_per_hour": rates})
