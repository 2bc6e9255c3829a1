"""The data before any model."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    CLASS_COLOURS,
    INK,
    NARROW,
    WIDE,
    Source,
    canvas,
    legend_above,
    panels,
    remark,
    short,
)

_FEATURES_SHOWN = 12
_CATEGORIES_SHOWN = 6
_SLANTED: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}


def _telling_features(zscore: pd.DataFrame) -> list[str]:
    return list(zscore.nlargest(_FEATURES_SHOWN, "auc_alone").sort_index()["feature"])


def class_balance(tables: Source, words: Words) -> Figure:
    table = tables["class_balance"]
    figure, axes = canvas(2.1)
    places = np.arange(len(table))
    for label, counts in ((0, table["rows"] - table["positives"]), (1, table["positives"])):
        bars = axes.barh(
            places + 0.38 * label - 0.19,
            counts,
            0.36,
            color=CLASS_COLOURS[label],
            label=words(f"class.{label}"),
        )
        texts = [f"{n:,} ({n / rows:.1%})" for n, rows in zip(counts, table["rows"], strict=True)]
        axes.bar_label(bars, texts, padding=3, size=8)
    axes.set_yticks(places, [words(f"part.{part}") for part in table["part"]])
    axes.invert_yaxis()
    axes.margins(x=0.42)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_xlabel(words("axis.rows"))
    axes.grid(visible=False, axis="y")
    legend_above(figure, axes)
    return figure


def distributions(tables: Source, words: Words) -> Figure:
    names = _telling_features(tables["zscore"])
    figure, grid = panels(len(names), 3, 1.5)
    for axes, name in zip(grid, names, strict=True):
        bins, counts = (
            t[t["feature"] == name] for t in (tables["distributions"], tables["categories"])
        )
        if counts.empty:
            _histograms(axes, bins, words)
        else:
            _category_bars(axes, counts, words)
        axes.set_xlabel(short(name), size=8)
        axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    figure.supylabel(words("axis.class_share"))
    legend_above(figure, grid[0])
    return figure


def _class_style(label: int, words: Words) -> dict[str, Any]:
    colour = CLASS_COLOURS[label]
    name = words(f"class.{label}")
    fill = (
        {"facecolor": (colour, 0.1), "hatch": "//////"} if label else {"facecolor": (colour, 0.4)}
    )
    return fill | {"edgecolor": colour, "linewidth": 1, "label": name}


def _histograms(axes: Axes, table: pd.DataFrame, words: Words) -> None:
    for label in CLASS_COLOURS:
        bins = table[table["label"] == label]
        edges = [*bins["left"], bins["right"].iloc[-1]]
        axes.stairs(bins["share"], edges, fill=True, **_class_style(label, words))
    axes.xaxis.set_major_locator(MaxNLocator(4))


def _category_bars(axes: Axes, table: pd.DataFrame, words: Words) -> None:
    shown = table.nlargest(_CATEGORIES_SHOWN, "rows")
    places = np.arange(len(shown))
    for label, counts in enumerate((table["rows"] - table["positives"], table["positives"])):
        shares = counts[shown.index] / counts.sum()
        axes.bar(places + 0.38 * label - 0.19, shares, 0.36, **_class_style(label, words))
    names = [short(name or words("input.empty_category"), 10) for name in shown["category"]]
    crowded = max(map(len, names)) * len(names) > 28
    axes.set_xticks(places, names, size=7, **(_SLANTED if crowded else {}))
    axes.grid(visible=False, axis="x")


def correlations(tables: Source, words: Words) -> Figure:
    names = _telling_features(tables["zscore"].dropna(subset="sd"))
    if not names:
        return remark(words("axis.no_numbers"))
    place = {name: index for index, name in enumerate(names)}
    matrix = np.where(np.eye(len(names)), 1.0, np.nan)
    pairs = tables["correlations"]
    for first, second, value in pairs[
        pairs["feature"].isin(names) & pairs["other"].isin(names)
    ].to_numpy():
        matrix[place[first], place[second]] = matrix[place[second], place[first]] = value
    figure, axes = canvas(3.9, NARROW) if len(names) <= 6 else canvas(5.6, WIDE)
    edges = np.arange(len(names) + 1) - 0.5
    mesh = axes.pcolormesh(edges, edges, matrix, cmap="RdBu_r", vmin=-1, vmax=1, edgecolors="white")
    for (row, column), value in np.ndenumerate(matrix):
        text = "–" if np.isnan(value) else f"{round(value, 2) + 0:.2f}".replace("-", "−")
        axes.text(
            column,
            row,
            text,
            ha="center",
            va="center",
            size=7,
            color="white" if abs(value) > 0.55 else INK,
        )
    labels = [short(name, 22) for name in names]
    axes.set_xticks(range(len(names)), labels, **(_SLANTED if max(map(len, labels)) > 3 else {}))
    axes.set_yticks(range(len(names)), labels)
    axes.invert_yaxis()
    axes.grid(visible=False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.colorbar(mesh, label=words("axis.correlation"), ticks=[-1, 0, 1], shrink=0.7)
    return figure
