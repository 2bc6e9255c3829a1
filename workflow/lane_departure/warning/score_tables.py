"""The tables of warnings: each system's figures, their comparisons, and the one recommended."""

from functools import partial

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.core.contracts import CONTRACTS
from lane_departure.logs.settings import DriveSettings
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
    fit: Tuning, trials: dict[str, list[SystemRun]], vehicles: pd.DataFrame, settings: DriveSettings
) -> Tables:
    choice = fit.choices[NO_FOLD]
    target = settings.timely_share
    headlines = {"validation": choice.recommended, "test": fit.headline}

    of_each = partial(table_of_system_runs, trials)
    shown = event_tables(trials)
    events = shown.pop("events")
    compared = pd.DataFrame(
        row | {"part": part}
        for part in trials
        for row in comparisons(trials[part], headlines[part], choice, target)
    )
    to_tlc = compared[compared["against"] == TLC].rename(
        columns={"low": "ratio_low", "high": "ratio_high"}
    )
    warnings = of_each(lambda trial: pd.DataFrame([figures(trial, vehicles) | _kind(trial)]))
    warnings = warnings.merge(to_tlc[["model", "part", "ratio", "ratio_low", "ratio_high"]], "left")
    headline = next(trial for trial in trials["test"] if trial.name == fit.headline)
    tracks = headline.driving.timeline.tracks
    warnings = warnings.assign(
        ratio=warnings["ratio"].mask(warnings["model"] == TLC, 1.0),
        chosen=(warnings["model"] == choice.recommended) * 1,
        headline=(warnings["model"] == warnings["part"].map(headlines)) * 1,
        best_of_kind=warnings["model"].isin([choice.best_model, choice.best_rule]) * 1,
        target=target,
        min_lead=settings.lead_needed,
        unit="drive" if (tracks["vehicle"] == tracks["drive"]).all() else "vehicle",
    )
    departures = events[events["outcome"].isin(DEPARTURE_OUTCOMES)]
    folds = [
        {"fold": fold, "model": name, "chosen": int(name == fit.choices[fold].recommended)}
        | _constants(tuning.system)
        for fold, tuned in fit.tuned.items()
        for name, tuning in tuned.items()
        if fold != NO_FOLD
    ]
    tables = {
        "warnings": warnings,
        "warning_comparisons": compared,
        "warning_folds": pd.DataFrame(folds),
        "warnings_by_vehicle": of_each(_by_vehicle),
        "warning_tradeoff": of_each(_tradeoff),
        "warning_breakdown": breakdown(events),
        "lead_demand": of_each(lambda trial: lead_demand(trial, target, settings.standard.margin)),
        "lead_times": departures.assign(timely=(departures["outcome"] == "timely") * 1),
        "events": events,
        "warning_examples": example_timelines(headline, events),
    }
    tables = {
        name: table.reindex(columns=CONTRACTS[name].names()) for name, table in tables.items()
    }
    return tables | shown


def figures(trial: SystemRun, vehicles: pd.DataFrame) -> dict[str, float]:
    """At its own threshold. `vehicles` gives the `seconds` that each was driven, tracked or not."""
    driving = trial.driving
    outcomes = trial.outcomes
    tally = trial.tally
    judge = driving.judge
    resampler = driving.resampler
    leads = outcomes.leads[trial.departures]
    timely = judge.timely(leads)
    warned = ~np.isnan(leads)
    kinds = outcomes.kinds[trial.scope[outcomes.frames]]
    false = tally.false_alarms[:, 0]
    hours = tally.hours.sum()
    hundreds = tally.kilometres.sum() / 100
    counts = {"departures": len(leads), "alarms": int(warned.sum()) + len(kinds)}
    tracks = driving.timeline.tracks
    judged = tracks["vehicle"][trial.scope & driving.timeline.judged].unique()
    on_duty = tracks["duration"][trial.scope & driving.timeline.on_duty].sum()
    blocks = driving.blocks[judge.departure_frames[trial.departures]]
    with np.errstate(divide="ignore", invalid="ignore"):
        rates = {
            f"{name}_per_{unit}": count / amount
            for name, count in counts.items()
            for unit, amount in (("hour", hours), ("100km", hundreds))
        }
        alarm_share = _alarm_hours(trial).sum() / hours
        duty_share = on_duty / vehicles["seconds"][vehicles["vehicle"].isin(judged)].sum()
    return {
        **resampler.share(tally.timely[:, 0], tally.departures).columns("timely"),
        **resampler.rate(false, tally.hours).columns("false_alarms_per_hour"),
        **resampler.rate(false, tally.kilometres / 100).columns("false_alarms_per_100km"),
        **resampler.median(leads[warned], blocks[warned]).columns("lead"),
        **counts,
        **rates,
        "late": int((warned & ~timely).sum()),
        "missed": int((~warned).sum()),
        "false_alarms": int(false.sum()),
        "excused": int((kinds == EXCUSED).sum()),
        "unverifiable": int(tally.unverifiable.sum()),
        "alarm_share": alarm_share,
        "duty_share": min(duty_share, 1.0),
        "vehicles": len(judged),
        "hours": hours,
        "kilometres": 100 * hundreds,
    }


def _kind(trial: SystemRun) -> dict[str, object]:
    if trial.system is None:
        return {"kind": "logged" if trial.is_logged else "own"}
    if trial.name == SELECTED:
        return {"kind": SELECTED}
    return {"kind": "rule" if trial.system.model is None else "model", **_constants(trial.system)}


def _constants(system: System) -> dict[str, float]:
    return {
        "constant": system.constant or np.nan,
        "threshold": system.threshold,
        **vars(system.logic),
        **system.levels,
    }


def _alarm_hours(trial: SystemRun) -> np.ndarray:
    """For each frame."""
    timeline = trial.driving.timeline
    hours = trial.driving.hours * trial.scope
    return np.asarray(hours * timeline.is_on(trial.alarms))


def _by_vehicle(trial: SystemRun) -> pd.DataFrame:
    driving = trial.driving
    outcomes = trial.outcomes
    judge = trial.driving.judge
    happened = {
        "false_alarms": outcomes.frames[outcomes.kinds == FALSE],
        "departures": judge.departure_frames,
        "warned": judge.departure_frames[judge.timely(outcomes.leads)],
    }
    table = driving.timeline.tracks[["vehicle", "fold"]].assign(
        hours=driving.hours,
        alarm_hours=_alarm_hours(trial),
        **{name: np.bincount(at, minlength=len(trial.scope)) for name, at in happened.items()},
    )
    sums = table[trial.scope].groupby(["vehicle", "fold"], sort=False, as_index=False).sum()
    return sums.astype({"fold": int})


def _tradeoff(trial: SystemRun) -> pd.DataFrame:
    tally = trial.driving.tally(trial.curve, trial.scope)
    with np.errstate(divide="ignore", invalid="ignore"):
        timely = tally.timely.sum(axis=0) / tally.departures.sum()
        rates = tally.false_alarms.sum(axis=0) / tally.hours.sum()
    thresholds = [threshold for threshold, _ in trial.sweep] or [np.nan]
    return pd.DataFrame({"threshold": thresholds, "timely": timely, "false_alarms_per_hour": rates})
