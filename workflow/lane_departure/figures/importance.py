"""Figures 3 and 7, and the other measures of how much a feature matters."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    BLUE,
    INK,
    MAX_FEATURES,
    MUTED,
    Source,
    canvas,
    model_colour,
    panels,
    short,
)

MEASURES = ("mutual_information", "tree", "coefficient", "permutation")


def _feature_axis(axes: Axes, names: "pd.Series[str]") -> None:
    axes.set_yticks(range(len(names)), [short(name) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.grid(visible=False, axis="y")


def _ranked_bars(table: pd.DataFrame, value: str, colour: str, label: str) -> Figure:
    table = table.sort_values(value, key=abs, ascending=False, kind="stable").head(MAX_FEATURES)
    figure, axes = canvas(0.9 + 0.3 * max(len(table), 3))
    axes.barh(range(len(table)), table[value], 0.65, color=colour)
    if "low" in table:
        reach = (table["high"] - table["low"]) / 2
        axes.errorbar(
            table["low"] + reach,
            range(len(table)),
            xerr=reach,
            fmt="none",
            elinewidth=0.9,
            capsize=2,
            ecolor=INK,
        )
    axes.axvline(0, color=MUTED, linewidth=0.8)
    for place, amount in enumerate(table[value]):
        axes.text(
            1.16,
            place,
            f"{round(amount, 3) + 0:.3f}".replace("-", "−"),
            transform=axes.get_yaxis_transform(),
            ha="right",
            va="center",
            size=8,
        )
    _feature_axis(axes, table["feature"])
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.set_xlabel(label)
    if not table[value].any() and "low" not in table:
        axes.set_xlim(0, 1)
    return figure


def fig3_mutual_information(tables: Source, words: Words) -> Figure:
    return _ranked_bars(
        tables["mutual_information"], "share", BLUE, words("axis.information_share")
    )


def fig7_tree_importance(tables: Source, words: Words) -> Figure:
    return _ranked_bars(
        tables["tree_importance"], "share", model_colour("tree"), words("axis.gini_share")
    )


def coefficients(tables: Source, words: Words) -> Figure:
    return _ranked_bars(
        tables["coefficients"], "coefficient", model_colour("logistic"), words("axis.coefficient")
    )


def permutation_importance(tables: Source, words: Words) -> Figure:
    table = tables["permutation_importance"]
    return _ranked_bars(
        table, "auc_loss", model_colour(table["model"].iloc[0]), words("axis.auc_loss")
    )


def importance(tables: Source, words: Words) -> Figure:
    table = tables["importance"].head(MAX_FEATURES)
    figure, grid = panels(
        len(MEASURES), 4, 0.28 * max(len(table), 3), extra=1.0, sharex=True, sharey=True
    )
    for axes, measure in zip(grid, MEASURES, strict=True):
        axes.barh(range(len(table)), table[measure].fillna(0), 0.65, color=MUTED)
        axes.set_title(words(f"measure.{measure}"), size=8.5)
        axes.xaxis.set_major_locator(MaxNLocator(3))
        _feature_axis(axes, table["feature"])
    figure.supxlabel(words("axis.importance_share"))
    return figure
