"""Warnings and forecasts on drive logs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from lane_departure.core.wording.catalogue import Words
from lane_departure.figures.catalogue import declared
from lane_departure.figures.style import (
    FAINT,
    INK,
    MUTED,
    SKY,
    WIDE,
    Source,
    canvas,
    legend_above,
    model_colour,
    panels,
    short,
)
from lane_departure.warning.names import PARTS, TLC, TLC_KALMAN, predictor_name

_DASHES = {TLC: "--", TLC_KALMAN: ":"}
_EXAMPLES = ("caught", "missed", "false_alarm")
_LONGEST_STEP = 0.65  # s; no line is drawn across a longer gap


@declared("warnings", ["warning_tradeoff", "warnings"], logs_only=True)
def warning_tradeoff(tables: Source, words: Words) -> Figure:
    curves, points = tables["warning_tradeoff"], tables["warnings"]
    figure, grid = panels(2, 2, 3.1, extra=0.6, sharex=True, sharey=True)
    for axes, part in zip(grid, PARTS, strict=True):
        for _, point in points[points["part"] == part].iterrows():
            model = point["model"]
            curve = curves[(curves["model"] == model) & (curves["part"] == part)]
            featured = bool(point["chosen"]) or model == TLC
            axes.plot(
                curve["false_alarms_per_hour"],
                curve["timely"],
                _DASHES.get(model, "-"),
                color=_colour(model),
                linewidth=1.8 if featured else 1.0,
                label=predictor_name(model, words),
            )
            # Seven crosses would hide each other; the table has the other intervals.
            axes.errorbar(
                point["false_alarms_per_hour"],
                point["timely"],
                xerr=_whisker(point, "false_alarms_per_hour") if featured else None,
                yerr=_whisker(point, "timely") if featured else None,
                fmt="o",
                color=_colour(model),
                markeredgecolor="white",
                markersize=6,
                elinewidth=0.9,
                capsize=2,
                zorder=3 + featured,
            )
        axes.axhline(points["target"].iloc[0], color=MUTED, linewidth=0.6)
        axes.set(title=words(f"part.{part}"), xlabel=words("drives.axis.false_alarms"))
    featured_points = points[(points["chosen"] == 1) | (points["model"] == TLC)]
    grid[0].set_xlim(0, 1.8 * featured_points["false_alarms_per_hour_high"].max())
    grid[0].set(ylim=(0, 1.02), ylabel=words("drives.axis.timely"))
    grid[0].yaxis.set_major_formatter(PercentFormatter(1))
    legend_above(figure, grid[0])
    return figure


@declared("warnings", ["lead_times", "warnings"], logs_only=True)
def lead_times(tables: Source, words: Words) -> Figure:
    leads, points = (_test(tables[name]) for name in ("lead_times", "warnings"))
    needed = points["min_lead"].iloc[0]
    longest = np.nanmax([2.0, 2 * needed, np.ceil(leads["lead"].quantile(0.85))])
    figure, axes = canvas(0.38 * len(points) + 0.9, WIDE)
    labels = []
    for place, (_, point) in enumerate(points.iterrows()):
        own = leads.loc[leads["model"] == point["model"], "lead"]
        seconds = own.dropna().to_numpy().clip(max=longest)
        spread = 0.5 * (np.arange(len(seconds)) * 0.618 % 1 - 0.5)  # even, with no random draw
        axes.scatter(seconds, place + spread, 12, _colour(point["model"]), alpha=0.55, linewidths=0)
        axes.errorbar(
            point["lead"], place, xerr=_whisker(point, "lead"), fmt="D", color=INK, capsize=3
        )
        name = predictor_name(point["model"], words)
        labels.append(words("drives.axis.warned", name=name, count=len(seconds), total=len(own)))
    axes.axvline(needed, color=MUTED, linestyle="--", linewidth=1)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlim=(0, longest * 1.02), ylim=(len(labels) - 0.5, -0.5))
    axes.set_xlabel(words("drives.axis.lead", longest=longest))
    axes.grid(visible=False, axis="y")
    return figure


@declared("warnings", ["warning_examples", "warnings"], logs_only=True)
def warning_timelines(tables: Source, words: Words) -> Figure:
    examples, points = tables["warning_examples"], tables["warnings"]
    model = points.loc[points["chosen"] == 1, "model"].iloc[0]
    figure = Figure((WIDE, 4.2), layout="constrained")
    grid = figure.subplots(2, 3, sharex=True, sharey="row", height_ratios=(3, 2))
    for example, (above, below) in zip(_EXAMPLES, grid.T, strict=True):
        timeline = examples[examples["example"] == example]
        title = words(f"drives.example.{example}")
        if timeline.empty:
            above.set_title(words("drives.example.none", kind=title))
            continue
        drive, moment = timeline["drive"].iloc[0], timeline["moment"].iloc[0]
        where = words("drives.example.where", drive=short(drive), time=moment)
        above.set_title(f"{title}\n{where}")
        _timeline(above, below, timeline, model_colour(model))
    grid[0, 0].set_ylabel(words("drives.axis.margin"))
    grid[1, 0].set(ylabel=words("drives.axis.score"), ylim=(0, 1))
    grid[1, 1].set_xlabel(words("drives.axis.time"))
    key = {
        words("drives.legend.near"): Line2D([], [], color=INK),
        words.model(model): Line2D([], [], color=model_colour(model)),
        words("drives.legend.threshold"): Line2D([], [], color=MUTED, linestyle="--", linewidth=1),
        words("drives.legend.alarm"): Patch(color=SKY, alpha=0.3, linewidth=0),
        words("drives.legend.over"): Patch(color=FAINT, linewidth=0),
    }
    figure.legend(key.values(), key.keys(), loc="outside upper center", ncols=5)
    return figure


@declared("forecast", ["forecast"], logs_only=True)
def forecast(tables: Source, words: Words) -> Figure:
    table = tables["forecast"]
    models = list(table["model"].unique())
    figure, grid = panels(2, 2, 1.9, sharey=True, sharex=True)
    for axes, error in zip(grid, ("rmse", "mae"), strict=True):
        for part, shift, face in zip(PARTS, (-0.15, 0.15), ("white", INK), strict=True):
            own = table[table["part"] == part]
            axes.errorbar(
                own[error],
                own["model"].map(models.index) + shift,
                xerr=np.hstack([_whisker(row, error) for _, row in own.iterrows()]),
                fmt="o",
                color=INK,
                markerfacecolor=face,
                elinewidth=0.9,
                capsize=2,
                label=words(f"part.{part}"),
            )
        axes.set_xlabel(words(f"drives.axis.{error}"))
        axes.grid(visible=False, axis="y")
    grid[0].set_yticks(range(len(models)), [predictor_name(model, words) for model in models])
    grid[0].set(xlim=(0, None), ylim=(len(models) - 0.5, -0.5))
    legend_above(figure, grid[0])
    return figure


def _timeline(above: Axes, below: Axes, timeline: pd.DataFrame, colour: str) -> None:
    gaps = np.flatnonzero(np.diff(timeline["time"]) > _LONGEST_STEP) + 1
    time, left, right, score, alarm = (
        np.insert(timeline[name].to_numpy(dtype=float), gaps, np.nan)
        for name in ("time", "margin_left", "margin_right", "score", "alarm")
    )
    above.plot(time, np.minimum(left, right), color=INK)
    above.axhspan(-0.6, 0, color=FAINT, linewidth=0, zorder=0)
    above.set_ylim(-0.6, 1.4)
    below.plot(time, score, ".-", color=colour, markersize=2)
    below.axhline(timeline["threshold"].iloc[0], color=MUTED, linestyle="--", linewidth=1)
    # The alarm is on from a frame until the next one.
    sounding = np.column_stack([time[:-1], np.diff(time)])[alarm[:-1] == 1]
    for axes in (above, below):
        axes.axvline(0, color=MUTED, linewidth=0.8)
        axes.broken_barh(
            sounding.tolist(),
            (0, 1),
            transform=axes.get_xaxis_transform(),
            color=SKY,
            alpha=0.3,
            linewidth=0,
            antialiased=False,
        )


def _test(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["part"] == "test"]


def _colour(model: str) -> str:
    return INK if model == TLC else model_colour(model)


def _whisker(row: pd.Series, name: str) -> np.ndarray:
    return np.array([[row[name] - row[f"{name}_low"]], [row[f"{name}_high"] - row[name]]]).clip(0)
