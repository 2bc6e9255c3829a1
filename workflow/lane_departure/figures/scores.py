"""Figure 4, and the other views of how well the models score."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lane_departure.core.metrics import HIGHER_IS_BETTER
from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    INK,
    MUTED,
    Source,
    by_paper,
    canvas,
    legend_above,
    model_colour,
    model_style,
    panels,
    whiskers,
)
from lane_departure.modelling.models import MAJORITY
from lane_departure.stored.choice import chosen_model


def _scores(tables: Source, metric: str, part: str = "test") -> pd.DataFrame:
    metrics = tables["metrics"]
    return metrics[(metrics["part"] == part) & (metrics["metric"] == metric)].set_index("model")


def _model_axis(axes: Axes, models: list[str], words: Words) -> None:
    axes.set_yticks(range(len(models)), [words.model(model) for model in models])
    axes.set_ylim(len(models) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.grid(visible=False, axis="y")


def _points(axes: Axes, table: pd.DataFrame, shift: float = 0, marker: str = "o") -> None:
    for place, model in enumerate(table.index):
        row = table.loc[[model]]
        axes.errorbar(
            row["value"],
            place + shift,
            xerr=whiskers(row),
            color=model_colour(model),
            fmt=marker,
        )


def _line(model: object, tables: Source) -> dict[str, Any]:
    """The chosen model's is the boldest, and lies on top."""
    chosen = model == chosen_model(tables["models"])
    weight = {"linewidth": 2.2, "zorder": 3} if chosen else {"linewidth": 1.2}
    return model_style(str(model)) | weight | {"marker": ""}


def _auc_bars(table: pd.DataFrame, words: Words) -> Figure:
    figure, axes = canvas(3.0)
    names, colours = ([*map(describe, table.index)] for describe in (words.model, model_colour))
    axes.bar_label(axes.bar(names, table["value"], 0.6, color=colours), fmt="%.3f", padding=2)
    axes.set(ylim=(0, 1.09), ylabel=words("axis.test_auc"))
    axes.grid(visible=False, axis="x")
    return figure


def fig4_roc(tables: Source, words: Words) -> Figure:
    if by_paper(tables):
        return _auc_bars(_scores(tables, "auc"), words)
    figure = Figure((6.8, 3.5), layout="constrained")
    curves, areas = figure.subplots(1, 2, width_ratios=(1.35, 1))
    table = _scores(tables, "auc")
    curves.plot([0, 1], [0, 1], ":", color=MUTED, linewidth=1)
    for model, curve in tables["curves"].groupby("model", sort=False):
        if model != MAJORITY:
            curves.plot(
                [*curve["false_positive_rate"], 0],
                [*curve["recall"], 0],
                label=f"{words.model(str(model))}  {table['value'][model]:.3f}",
                **_line(model, tables),
            )
    curves.set(xlabel=words("axis.false_positive_rate"), ylabel=words("axis.true_positive_rate"))
    curves.legend(
        loc="lower right",
        title="AUC",
        title_fontsize=8,
        frameon=True,
        edgecolor="none",
        handlelength=3,
    )
    table = table.drop(index=MAJORITY, errors="ignore")
    _points(areas, table)
    _model_axis(areas, list(table.index), words)
    areas.set_xlabel(words("axis.test_auc_interval" if whiskers(table) else "axis.test_auc"))
    return figure


def precision_recall(tables: Source, words: Words) -> Figure:
    figure, axes = canvas(3.9)
    table = _scores(tables, "average_precision")
    for model, curve in tables["curves"].groupby("model", sort=False):
        value, low, high = table.loc[[model], ["value", "low", "high"]].iloc[0]
        axes.step(
            [*curve["recall"], 0],
            [*curve["precision"], curve["precision"].iloc[-1]],
            where="post",
            **_line(model, tables),
            label=f"{words.model(str(model))} {value:.2f}"
            + ("" if np.isnan(low) else f" ({low:.2f}–{high:.2f})"),
        )
    axes.set(xlabel=words("metric.recall"), ylabel=words("metric.precision"), ylim=(0, 1.03))
    figure.legend(
        loc="outside upper center", ncols=2, fontsize=7, handlelength=2.4, columnspacing=1
    )
    return figure


def metrics(tables: Source, words: Words) -> Figure:
    count = tables["metrics"]["model"].nunique()
    figure, grid = panels(len(HIGHER_IS_BETTER), 3, 0.55 + 0.22 * count, sharey=True)
    for axes, metric in zip(grid, HIGHER_IS_BETTER, strict=True):
        table = _scores(tables, metric)
        _points(axes, table)
        _model_axis(axes, list(table.index), words)
        axes.set_title(words(f"metric.{metric}"))
    figure.supxlabel(words("axis.test_interval"))
    return figure


def overfitting(tables: Source, words: Words) -> Figure:
    models = tables["models"].set_index("model")
    figure, grid = panels(2, 2, 0.5 * len(models), extra=1.1, sharey=True)
    marks = {"train": (-0.22, "x"), "validation": (0, "s"), "test": (0.22, "o")}
    for axes, metric in zip(grid, ("auc", "average_precision"), strict=True):
        for part, (shift, marker) in marks.items():
            on_training = models[f"train_{metric}"].to_frame("value")
            table = (
                on_training if part == "train" else _scores(tables, metric, part).loc[models.index]
            )
            _points(axes, table, shift, marker)
            axes.plot([], [], marker, color=INK, label=words(f"part.{part}"))
        _model_axis(axes, list(models.index), words)
        axes.set_xlabel(words(f"metric.{metric}"))
    legend_above(figure, grid[0])
    return figure


def calibration(tables: Source, words: Words) -> Figure:
    brier = _scores(tables, "brier").drop(index=MAJORITY)
    figure, grid = panels(len(brier), 4, 1.9, sharex=True, sharey=True)
    reliability = tables["reliability"]
    for axes, model in zip(grid, brier.index, strict=True):
        bins = reliability[reliability["model"] == model]
        axes.plot([0, 1], [0, 1], ":", color=MUTED, linewidth=1)
        axes.errorbar(
            bins["predicted"],
            bins["observed"],
            whiskers(bins, "observed"),
            fmt="o-",
            color=model_colour(model),
            elinewidth=0.8,
            markersize=3,
        )
        axes.set_title(
            f"{words.model(model)}\n{words('metric.brier')} {brier['value'][model]:.3f}", size=8.5
        )
        axes.set(xticks=np.linspace(0, 1, 3), yticks=np.linspace(0, 1, 3))
    figure.supxlabel(words("axis.predicted"))
    figure.supylabel(words("axis.observed"))
    return figure
