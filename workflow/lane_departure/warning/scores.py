"""Judge every model, and the baselines, by warnings in time and false alarms per hour."""

from collections.abc import Mapping
from dataclasses import asdict

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask, Tables
from lane_departure.logs.settings import DriveSettings
from lane_departure.modelling.models import MAJORITY
from lane_departure.warning.alarms import AlarmJudge
from lane_departure.warning.baselines import baseline_scores
from lane_departure.warning.examples import example_timelines
from lane_departure.warning.names import PARTS, TLC, TLC_KALMAN
from lane_departure.warning.tuning import OperatingPoint, tune
from lane_departure.warning.uncertainty import (
    count_ratio_interval,
    percentiles,
    rate_interval,
    share_interval,
    vehicle_weights,
)

TRADEOFF_SHARES = np.arange(1, 40) / 40

Variants = dict[str, Floats]


def score_warnings(
    tables: Mapping[str, pd.DataFrame], settings: DriveSettings, seed: int
) -> Tables:
    """Tune on the validation frames, then apply the result unchanged to the test vehicles.

    `tables` holds frames, tracks, excursions and predictions.
    """
    frames, excursions, predictions = (tables[n] for n in ("frames", "excursions", "predictions"))
    judges, scores = {}, {}
    for part in PARTS:
        judges[part], scores[part] = _judge_and_scores(
            frames, excursions, predictions, part, settings
        )
    points = {
        model: tune(judges["validation"], variants, settings.timely_share)
        for model, variants in scores["validation"].items()
    }
    rows, counts, leads = [], [], []
    for part, judge in judges.items():
        alarms = {model: points[model].alarm(judge, scores[part][model]) for model in points}
        tallies = {model: tally(judge, on) for model, on in alarms.items()}
        weights = vehicle_weights(len(tallies[TLC]), seed)
        for model, point in points.items():
            keys = {"model": model, "part": part}
            lead = judge.departures[["drive", "vehicle", "time"]].assign(
                lead=judge.lead_times(alarms[model]), timely=judge.timely(alarms[model]) * 1
            )
            rows.append(
                keys
                | summary(tallies[model], tallies[TLC], weights)
                | _median_lead(lead, tallies[model].index, weights)
                | {"threshold": point.threshold, **asdict(point.logic), "variant": point.variant}
            )
            counts.append(tallies[model].reset_index().assign(**keys))
            leads.append(lead.assign(**keys))

    table = pd.DataFrame(rows)
    best = _best_model(table, settings.timely_share)
    table["chosen"] = (table["model"] == best).astype(int)
    by_drive = (frames["vehicle"] == frames["drive"]).all()
    table = table.assign(
        target=settings.timely_share,
        min_lead=settings.lead_needed,
        unit="drive" if by_drive else "vehicle",
    )
    tradeoffs = [
        _tradeoff(judges, {part: scores[part][model] for part in PARTS}, point).assign(model=model)
        for model, point in points.items()
    ]
    return {
        "warnings": table,
        "warnings_by_vehicle": _keys_first(counts),
        "lead_times": _keys_first(leads),
        "warning_tradeoff": _keys_first(tradeoffs),
        "warning_examples": example_timelines(
            judges["test"], scores["test"][best], points[best], tables["tracks"]
        ),
    }


def tally(judge: AlarmJudge, on: Mask) -> pd.DataFrame:
    """For each vehicle: hours driven and under alarm, false alarms, departures, timely warnings."""
    hours = judge.frames["duration"] / 3600
    driving = pd.DataFrame(
        {"hours": hours, "alarm_hours": hours * on, "false_alarms": judge.false_alarms(on)}
    ).groupby(judge.frames["vehicle"])
    events = pd.DataFrame({"departures": 1, "warned": judge.timely(on)}).groupby(
        judge.departures["vehicle"]
    )
    totals = driving.sum()
    return totals.join(events.sum().reindex(totals.index, fill_value=0))


def summary(counts: pd.DataFrame, baseline: pd.DataFrame, weights: Floats) -> dict[str, float]:
    """The headline figures from a tally. `ratio` is false alarms over those of the baseline."""
    warned, departures, false, hours = (
        counts[name].to_numpy(dtype=float)
        for name in ("warned", "departures", "false_alarms", "hours")
    )
    to_beat = baseline["false_alarms"].to_numpy(dtype=float)
    measures = {
        "timely": (warned, departures, share_interval),
        "false_alarms_per_hour": (false, hours, rate_interval),
        "ratio": (false, to_beat, count_ratio_interval),
    }
    figures: dict[str, float] = {}
    for name, (top, bottom, interval) in measures.items():
        figures |= interval(top, bottom, weights).columns(name)
    return figures | {
        "alarm_share": counts["alarm_hours"].sum() / hours.sum(),
        "vehicles": len(counts),
        "hours": hours.sum(),
        "departures": int(departures.sum()),
        "false_alarms": int(false.sum()),
    }


def _judge_and_scores(
    frames: pd.DataFrame,
    excursions: pd.DataFrame,
    predictions: pd.DataFrame,
    part: str,
    settings: DriveSettings,
) -> tuple[AlarmJudge, dict[str, Variants]]:
    """The frames of one part, and on them the scores that each predictor may choose from."""
    scored = predictions[(predictions["part"] == part) & (predictions["model"] != MAJORITY)]
    by_model = scored.pivot(index="row", columns="model", values="score")
    own = frames.set_index("row").loc[by_model.index]
    scores = {
        model: {"score": by_model[model].to_numpy(dtype=float)}
        for model in scored["model"].unique()
    }
    scores |= baseline_scores(own, settings.horizon)
    return AlarmJudge(own, excursions, settings), scores


def _best_model(table: pd.DataFrame, timely_share: float) -> str:
    models = table[(table["part"] == "validation") & ~table["model"].isin([TLC, TLC_KALMAN])]
    ranked = models.assign(shortfall=(timely_share - models["timely"]).clip(lower=0))
    return str(ranked.sort_values(["shortfall", "false_alarms_per_hour"])["model"].iloc[0])


def _median_lead(leads: pd.DataFrame, vehicles: pd.Index, weights: Floats) -> dict[str, float]:
    """Over the departures that got a warning at all."""
    warned = leads.dropna(subset="lead")
    seconds = warned["lead"].to_numpy()
    draws = weights[:, vehicles.get_indexer(pd.Index(warned["vehicle"]))].astype(int)
    medians = [np.median(seconds.repeat(draw)) for draw in draws if draw.any()]
    return percentiles(warned["lead"].median(), np.array(medians)).columns("lead")


def _tradeoff(
    judges: dict[str, AlarmJudge], variants: dict[str, Variants], point: OperatingPoint
) -> pd.DataFrame:
    """What each part gets from the thresholds that reach a range of shares on validation."""
    smoothed = {
        part: judge.smooth(variants[part][point.variant], point.logic)
        for part, judge in judges.items()
    }
    validation = judges["validation"]
    thresholds = [
        validation.threshold_for(smoothed["validation"], point.logic, share)
        for share in TRADEOFF_SHARES
    ]
    rows = []
    for part, judge in judges.items():
        for share, threshold in zip(TRADEOFF_SHARES, thresholds, strict=True):
            on = judge.alarm(smoothed[part], threshold, point.logic)
            rows.append(
                {
                    "part": part,
                    "target": share,
                    "threshold": threshold,
                    "timely": judge.timely(on).mean(),
                    "false_alarms_per_hour": judge.false_alarms(on).sum() / judge.hours,
                }
            )
    return pd.DataFrame(rows)


def _keys_first(tables: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables).set_index(["model", "part"]).reset_index()
