"""How the warning systems do."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    FAINT,
    INK,
    MUTED,
    WIDE,
    Source,
    canvas,
    legend_above,
    panels,
    short,
    system_styles,
    whisker,
)
from lane_departure.warning.rules import TLC
from lane_departure.warning.system_names import PARTS, UNTUNED, predictor_name

_HATCHES = ("", "////", "....", "\\\\\\\\", "xxxx")


def warning_tradeoff(tables: Source, words: Words) -> Figure:
    curves = tables["warning_tradeoff"]
    points = _featured(tables["warnings"])
    styles = system_styles(points)
    figure, grid = panels(2, 2, 2.7, extra=0.6, sharex=True, sharey=True)
    for axes, part in zip(grid, PARTS, strict=True):
        for _, point in points[points["part"] == part].iterrows():
            model = point["model"]
            style = styles[point["model"]]
            curve = curves[(curves["model"] == model) & (curves["part"] == part)]
            # Past its peak, a lower threshold only sounds earlier and for longer.
            curve = curve.iloc[: int(np.argmax(curve["timely"].fillna(0))) + 1]
            width = 2 if point["headline"] else 1.1
            (line,) = axes.plot(curve["false_alarms_per_hour"], curve["timely"], **style)
            line.set(marker="", linewidth=width)
            point_style: dict[str, Any] = {"markersize": 7} | style
            with_interval = point["headline"] or point["kind"] in UNTUNED
            axes.errorbar(
                point["false_alarms_per_hour"],
                point["timely"],
                xerr=whisker(point, "false_alarms_per_hour") if with_interval else None,
                yerr=whisker(point, "timely") if with_interval else None,
                elinewidth=0.9,
                capsize=2,
                zorder=3 + point["headline"],
                **point_style,
            )
            axes.plot([], [], label=predictor_name(model, words), linewidth=width, **style)
        axes.axhline(points["target"].iloc[0], color=MUTED, linewidth=0.6)
        axes.set(title=words(f"drives.part.{part}"), xlabel=words("drives.axis.false_alarms"))
    shown = points[
        (points["headline"] == 1) | (points["model"] == TLC) | points["kind"].isin(UNTUNED)
    ]
    grid[0].set_xlim(0, max(1, 2 * shown["false_alarms_per_hour"].max()))
    grid[0].set(ylim=(0, 1.02), ylabel=words("drives.axis.timely"))
    grid[0].yaxis.set_major_formatter(PercentFormatter(1))
    legend_above(figure, grid[1], handlelength=3.5)
    return figure


def lead_demand(tables: Source, words: Words) -> Figure:
    table = _test(tables["lead_demand"])
    styles = system_styles(_featured(tables["warnings"]))
    margins = sorted({0.0, *table["margin"]}, reverse=True)
    figure, grid = panels(len(margins), 2, 2.5, extra=0.6, sharex=True, sharey=True)
    for axes, margin in zip(grid, margins, strict=True):
        at_margin = table[table["margin"] == margin]
        for model, style in styles.items():
            line = at_margin[at_margin["model"] == model]
            name = predictor_name(model, words)
            axes.plot(line["lead"], line["false_alarms_per_100km"], label=name, **style)
        key = "drives.axis.before_beyond" if margin else "drives.axis.before_line"
        axes.set_title(words(key, depth=-margin, count=max(at_margin["departures"], default=0)))
        axes.set_xlabel(words("drives.axis.lead_demanded"))
    grid[0].set(ylim=(0, None), ylabel=words("drives.axis.false_alarms_per_100km"))
    legend_above(figure, grid[0], handlelength=3.5)
    return figure


def warning_breakdown(tables: Source, words: Words) -> Figure:
    table = _test(tables["warning_breakdown"])
    points = _test(tables["warnings"])
    models = list(points.query(f"headline == 1 or kind in {UNTUNED}")["model"])
    table = table[table["model"].isin(models)]
    styles = system_styles(points)
    worst = table[table["factor"] == "vehicle"].groupby("level")["false_alarms"].sum().nlargest(4)
    table = table[(table["factor"] != "vehicle") | table["level"].isin(worst.index)]
    table = table.assign(not_timely=table["late"] + table["missed"])
    rows = list(dict.fromkeys(zip(table["factor"], table["level"], strict=True)))
    figure, grid = panels(2, 2, 0.19 * len(rows), extra=0.9, sharey=True)
    for axes, count in zip(grid, ("not_timely", "false_alarms"), strict=True):
        for number, model in enumerate(models):
            of_model = table[table["model"] == model]
            height = 0.8 / len(models)
            places = np.array(
                [*map(rows.index, zip(of_model["factor"], of_model["level"], strict=True))]
            )
            places = places + height * (number + 0.5) - 0.4
            if count == "not_timely":
                axes.barh(places, of_model["departures"], height, color=FAINT)
            name = predictor_name(model, words)
            colour = styles[model]["color"]
            axes.barh(
                places,
                of_model[count],
                height,
                color=colour,
                hatch=_HATCHES[number % len(_HATCHES)],
                edgecolor="white",
                linewidth=0,
                label=name,
            )
        for place in (n for n in range(1, len(rows)) if rows[n][0] != rows[n - 1][0]):
            axes.axhline(place - 0.5, color=MUTED, linewidth=0.5)
        axes.set_xlabel(words(f"drives.axis.{count}_count"))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.grid(visible=False, axis="y")
    labels = [
        words(
            f"drives.factor.{factor}",
            level=words(f"drives.events.side_{level}") if factor == "side" else short(level, 30),
        )
        for factor, level in rows
    ]
    grid[0].set_yticks(range(len(rows)), labels)
    grid[0].set_ylim(max(len(rows), 1) - 0.5, -0.5)
    legend_above(figure, grid[1])
    return figure


def lead_times(tables: Source, words: Words) -> Figure:
    leads, points = (_test(tables[name]) for name in ("lead_times", "warnings"))
    needed = points["min_lead"].iloc[0]
    longest = np.nanmax([2.0, 2 * needed, np.ceil(leads["lead"].quantile(0.85))])
    figure, axes = canvas(0.28 * len(points) + 0.9, WIDE)
    labels = []
    styles = system_styles(points)
    for place, (_, point) in enumerate(points.iterrows()):
        of_model = leads.loc[leads["model"] == point["model"], "lead"]
        seconds = of_model.dropna().to_numpy().clip(0, longest)
        spread = 0.5 * (np.arange(len(seconds)) * 0.618 % 1 - 0.5)  # even, with no random draw
        axes.scatter(
            seconds, place + spread, 12, styles[point["model"]]["color"], alpha=0.55, linewidths=0
        )
        axes.errorbar(
            point["lead"], place, xerr=whisker(point, "lead"), fmt="D", color=INK, capsize=3
        )
        name = predictor_name(point["model"], words)
        labels.append(
            words("drives.axis.warned", name=name, count=len(seconds), total=len(of_model))
        )
    axes.axvline(needed, color=MUTED, linestyle="--", linewidth=1)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlim=(0, longest * 1.02), ylim=(len(labels) - 0.5, -0.5))
    axes.set_xlabel(words("drives.axis.lead", longest=longest))
    axes.grid(visible=False, axis="y")
    return figure


def _test(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["part"] == "test"]


def _featured(warnings: pd.DataFrame) -> pd.DataFrame:
    """A dozen curves would hide each other; the tables hold them all."""
    return warnings.query(f"best_of_kind + headline > 0 or kind in {UNTUNED} or model == '{TLC}'")
