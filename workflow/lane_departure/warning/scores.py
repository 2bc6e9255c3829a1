"""The tables of warnings: each system's figures, their comparisons, and the one recommended."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.core.contracts import CONTRACTS
from lane_departure.logs.settings import DriveSettings
from lane_departure.warning.breakdown import breakdown, lead_demand
from lane_departure.warning.events import DEPARTURE_OUTCOMES, alarm_spans, events_of
from lane_departure.warning.examples import example_timelines
from lane_departure.warning.rules import RULES, TLC
from lane_departure.warning.standard import against_standard
from lane_departure.warning.trials import Trial
from lane_departure.warning.tuning import cost


def recommend(validation: list[Trial], target: float) -> tuple[str, str, str]:
    """The one to use, the best model and the best rule. A rule stands unless measurably beaten."""

    def best(trials: list[Trial]) -> Trial:
        return min(trials, key=lambda trial: cost(trial.driving.judge, trial.curve, target))

    model = best([each for each in validation if each.system and each.name not in RULES])
    rule = best([each for each in validation if each.system and each.name in RULES])
    _, ratio = model.driving.resampler.ratio(model.tally, rule.tally, target)
    wins = ratio.high < 1 and best([rule, model]) is model
    return model.name if wins else rule.name, model.name, rule.name


def warning_tables(
    trials: dict[str, list[Trial]], vehicles: pd.DataFrame, settings: DriveSettings
) -> Tables:
    target = settings.timely_share
    chosen, model, rule = recommend(trials["validation"], target)

    def of_each(table: Callable[[Trial], pd.DataFrame]) -> pd.DataFrame:
        parts = [
            table(trial).assign(model=trial.name, part=part)
            for part in trials
            for trial in trials[part]
        ]
        return pd.concat([each for each in parts if len(each)] or parts[:1], ignore_index=True)

    events = of_each(events_of)[CONTRACTS["events"].names()]
    comparisons = pd.DataFrame(
        row
        for part in trials
        for row in _comparisons(trials[part], part, (chosen, model, rule), target)
    )
    to_tlc = comparisons[comparisons["against"] == TLC].rename(
        columns={"low": "ratio_low", "high": "ratio_high"}
    )
    warnings = of_each(lambda trial: pd.DataFrame([figures(trial, vehicles) | _constants(trial)]))
    warnings = warnings.merge(to_tlc[["model", "part", "ratio", "ratio_low", "ratio_high"]], "left")
    tracks = trials["test"][0].driving.stream.tracks
    warnings = warnings.assign(
        ratio=warnings["ratio"].mask(warnings["model"] == TLC, 1.0),
        chosen=(warnings["model"] == chosen) * 1,
        best_of_kind=warnings["model"].isin([model, rule]) * 1,
        target=target,
        min_lead=settings.lead_needed,
        unit="drive" if (tracks["vehicle"] == tracks["drive"]).all() else "vehicle",
    )
    departures = events[events["outcome"].isin(DEPARTURE_OUTCOMES)]
    tables = {
        "warnings": warnings,
        "warning_comparisons": comparisons,
        "warnings_by_vehicle": of_each(_by_vehicle),
        "warning_tradeoff": of_each(_tradeoff),
        "warning_breakdown": breakdown(events),
        "lead_demand": of_each(lambda trial: lead_demand(trial, target, settings.standard.margin)),
        "lead_times": departures.assign(timely=(departures["outcome"] == "timely") * 1),
        "events": events,
        "warning_examples": example_timelines(
            next(t for t in trials["test"] if t.name == chosen), events
        ),
    }
    return {name: table[CONTRACTS[name].names()] for name, table in tables.items()} | {
        "alarms": of_each(alarm_spans),
        "trained_standard": of_each(lambda trial: against_standard(trial, settings.standard)),
    }


def figures(trial: Trial, vehicles: pd.DataFrame) -> dict[str, float]:
    """At its own threshold. `vehicles` gives the `seconds` that each was driven, tracked or not."""
    driving, outcomes = trial.driving, trial.outcomes
    judge, resampler, tally = driving.judge, driving.resampler, driving.tally([outcomes])
    timely, warned = judge.timely(outcomes.leads), ~np.isnan(outcomes.leads)
    false, hours, hundreds = (
        tally.false_alarms[:, 0],
        driving.hours.sum(),
        driving.kilometres.sum() / 100,
    )
    counts = {"departures": len(timely), "alarms": int(warned.sum()) + len(outcomes.onsets)}
    own = vehicles[vehicles["vehicle"].isin(driving.stream.tracks["vehicle"].unique())]
    with np.errstate(divide="ignore", invalid="ignore"):
        rates = {
            f"{name}_per_{unit}": count / amount
            for name, count in counts.items()
            for unit, amount in (("hour", hours), ("100km", hundreds))
        }
        alarm_share = _alarm_hours(trial).sum() / hours
    return {
        **resampler.share(tally.timely[:, 0]).columns("timely"),
        **resampler.rate(false, driving.hours).columns("false_alarms_per_hour"),
        **resampler.rate(false, driving.kilometres / 100).columns("false_alarms_per_100km"),
        **resampler.median(
            outcomes.leads[warned], driving.blocks_at(judge.crossed[warned])
        ).columns("lead"),
        **counts,
        **rates,
        "late": int((warned & ~timely).sum()),
        "missed": int((~warned).sum()),
        "false_alarms": int(false.sum()),
        **{kind: int((outcomes.kinds == kind).sum()) for kind in ("excused", "unverifiable")},
        "alarm_share": alarm_share,
        "duty_share": min(1.0, 3600 * hours / own["seconds"].sum()),
        "vehicles": len(own),
        "hours": hours,
        "kilometres": 100 * hundreds,
    }


def _constants(trial: Trial) -> dict[str, object]:
    if (system := trial.system) is None:
        return {"kind": "logged"}
    return {
        "kind": "rule" if system.model is None else "model",
        "constant": system.constant or np.nan,
        "threshold": system.threshold,
        **vars(system.logic),
        "on_at": system.in_own_unit(min(system.threshold, 1 - 1e-9)),
        "off_at": system.in_own_unit(min(system.threshold, 1 - 1e-9) * system.logic.release),
    }


def _comparisons(
    trials: list[Trial], part: str, leaders: tuple[str, str, str], target: float
) -> Iterator[dict[str, object]]:
    """Each against `tlc`, best model against best rule, and the chosen against the logged."""
    (chosen, model, rule), named = leaders, {trial.name: trial for trial in trials}
    pairs = [*((name, TLC) for name in named if name != TLC), (model, rule)]
    pairs += [(chosen, trial.name) for trial in trials if trial.system is None]
    for one, other in dict.fromkeys(pairs):
        driving = named[other if named[one].system else one].driving
        first, second = (named[name].on(driving).tally for name in (one, other))
        share, (ratio, low, high) = driving.resampler.ratio(first, second, target)
        verdict = (
            "fewer" if high < 1 else "more" if low > 1 else "alike" if low <= high else "unknown"
        )
        pair = {"model": one, "against": other, "part": part, "share": share}
        yield pair | {"ratio": ratio, "low": low, "high": high, "verdict": verdict}


def _alarm_hours(trial: Trial) -> "pd.Series[float]":
    """For each frame on duty."""
    stream, (starts, ends) = trial.driving.stream, trial.spans
    latest = np.searchsorted(starts, stream.frame_clock, side="right") - 1
    return (
        stream.frames["duration"] * (stream.frame_clock <= np.append(ends, -np.inf)[latest]) / 3600
    )


def _by_vehicle(trial: Trial) -> pd.DataFrame:
    judge, stream, outcomes = trial.driving.judge, trial.driving.stream, trial.outcomes
    hours = pd.DataFrame(
        {"hours": stream.frames["duration"] / 3600, "alarm_hours": _alarm_hours(trial)}
    )
    moments = {
        "false_alarms": outcomes.false_onsets,
        "departures": judge.crossed,
        "warned": judge.crossed[judge.timely(outcomes.leads)],
    }
    vehicles = stream.tracks["vehicle"]
    table = hours.groupby(stream.frames["vehicle"]).sum().reindex(vehicles.unique(), fill_value=0)
    for name, each in moments.items():
        table[name] = (
            vehicles.iloc[stream.frame_at(each)[0]]
            .value_counts()
            .reindex(table.index, fill_value=0)
        )
    return table.rename_axis("vehicle").reset_index()


def _tradeoff(trial: Trial) -> pd.DataFrame:
    curve, driving = trial.curve, trial.driving
    with np.errstate(divide="ignore", invalid="ignore"):
        timely = trial.tally.timely.sum(axis=0) / len(driving.judge.crossed)
        rates = curve.false_alarms / driving.hours.sum()
    return pd.DataFrame(
        {"threshold": curve.thresholds, "timely": timely, "false_alarms_per_hour": rates}
    )
