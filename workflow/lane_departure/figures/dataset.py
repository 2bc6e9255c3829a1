"""Draws the data before any model: its classes, its features and their correlations."""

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
    hide_frame,
    legend_above,
    panels,
    placeholder,
    shorten,
    signed_text,
    single_panel,
)

_FEATURES_SHOWN = 12
_CATEGORIES_SHOWN = 6
_BAR_THICKNESS = 0.36
_LEVEL_LABELS_UP_TO = 28  # characters that fit side by side under one panel of bars
_WHITE_TEXT_ABOVE = 0.55  # the size of a correlation whose cell is too dark for black text
_SLANTED: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}


def class_balance(tables: Source, words: Words) -> Figure:
    """Return a bar chart of how many rows of each class each part of the split has."""
    table = tables["class_balance"]
    figure, axes = single_panel(2.1)
    positions = np.arange(len(table))
    for label, counts in _counts_by_class(table).items():
        bars = axes.barh(
            _bar_positions(positions, label),
            counts,
            height=_BAR_THICKNESS,
            color=CLASS_COLOURS[label],
            label=words(f"class.{label}"),
        )
        texts = [
            f"{count:,} ({count / total:.1%})"
            for count, total in zip(counts, table["rows"], strict=True)
        ]
        axes.bar_label(bars, texts, padding=3, size=8)
    axes.set_yticks(positions, [words(f"part.{part}") for part in table["part"]])
    axes.invert_yaxis()
    axes.margins(x=0.42)  # This leaves room for the texts at the ends of the bars.
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_xlabel(words("axis.rows"))
    axes.grid(visible=False, axis="y")
    legend_above(figure, axes)
    return figure


def _counts_by_class(table: pd.DataFrame) -> dict[int, "pd.Series[int]"]:
    """Return the counts of the labels 0 and 1, from the columns `rows` and `positives`."""
    return {0: table["rows"] - table["positives"], 1: table["positives"]}


def _bar_positions(positions: np.ndarray, label: int) -> np.ndarray:
    """Return where a class's bars stand: just before each position for 0, just after it for 1."""
    return np.asarray(positions + 0.38 * label - 0.19)


def distributions(tables: Source, words: Words) -> Figure:
    """Return a figure with a panel for each of the best features, which shows it by class."""
    features = _best_features(tables["zscore"])
    all_bins = tables["distributions"]
    all_categories = tables["categories"]
    figure, grid = panels(len(features), per_row=3, row_height=1.5)
    for axes, feature in zip(grid, features, strict=True):
        bins = all_bins[all_bins["feature"] == feature]
        categories = all_categories[all_categories["feature"] == feature]
        if categories.empty:
            _draw_histograms(axes, bins, words)
        else:
            _draw_category_bars(axes, categories, words)
        axes.set_xlabel(shorten(feature), size=8)
        axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(xmax=1, decimals=0))
    figure.supylabel(words("axis.class_share"))
    legend_above(figure, grid[0])
    return figure


def _best_features(zscore: pd.DataFrame) -> list[str]:
    """Return the features with the highest AUC on their own, in the order of the table."""
    best = zscore.nlargest(_FEATURES_SHOWN, "auc_alone")
    return list(best.sort_index()["feature"])


def _class_style(label: int, words: Words) -> dict[str, Any]:
    """Return how a class's bars are filled. Departures are hatched, so that both classes show."""
    colour = CLASS_COLOURS[label]
    outline = {"edgecolor": colour, "linewidth": 1, "label": words(f"class.{label}")}
    if label == 1:
        return {"facecolor": (colour, 0.1), "hatch": "//////"} | outline
    return {"facecolor": (colour, 0.4)} | outline


def _draw_histograms(axes: Axes, bins: pd.DataFrame, words: Words) -> None:
    """Draw a numeric feature's rows of the table `distributions`, one histogram for each class."""
    for label in CLASS_COLOURS:
        class_bins = bins[bins["label"] == label]
        edges = [*class_bins["left"], class_bins["right"].iloc[-1]]
        axes.stairs(class_bins["share"], edges, fill=True, **_class_style(label, words))
    axes.xaxis.set_major_locator(MaxNLocator(4))


def _draw_category_bars(axes: Axes, categories: pd.DataFrame, words: Words) -> None:
    """Draw the share of each class that falls into each of a feature's commonest categories."""
    shown = categories.nlargest(_CATEGORIES_SHOWN, "rows")
    positions = np.arange(len(shown))
    for label, counts in _counts_by_class(categories).items():
        shares = counts[shown.index] / counts.sum()
        style = _class_style(label, words)
        axes.bar(_bar_positions(positions, label), shares, width=_BAR_THICKNESS, **style)

    names = [shorten(name or words("input.empty_category"), 10) for name in shown["category"]]
    longest = max(len(name) for name in names)
    slant = _SLANTED if longest * len(names) > _LEVEL_LABELS_UP_TO else {}
    axes.set_xticks(positions, names, size=7, **slant)
    axes.grid(visible=False, axis="x")


def correlations(tables: Source, words: Words) -> Figure:
    """Return a heat map of the correlations between the best numeric features."""
    numeric = tables["zscore"].dropna(subset="sd")
    features = _best_features(numeric)
    if not features:
        return placeholder(words("axis.no_numbers"))
    matrix = _correlation_matrix(tables["correlations"], features)

    figure, axes = single_panel(3.9, NARROW) if len(features) <= 6 else single_panel(5.6, WIDE)
    edges = np.arange(len(features) + 1) - 0.5
    mesh = axes.pcolormesh(edges, edges, matrix, cmap="RdBu_r", vmin=-1, vmax=1, edgecolors="white")
    for (row, column), value in np.ndenumerate(matrix):
        text = "–" if np.isnan(value) else signed_text(value, 2)
        colour = "white" if abs(value) > _WHITE_TEXT_ABOVE else INK
        axes.text(column, row, text, ha="center", va="center", size=7, color=colour)

    labels = [shorten(feature, 22) for feature in features]
    longest = max(len(label) for label in labels)
    slant = _SLANTED if longest > 3 else {}
    axes.set_xticks(range(len(labels)), labels, **slant)
    axes.set_yticks(range(len(labels)), labels)
    axes.invert_yaxis()
    hide_frame(axes)
    figure.colorbar(mesh, label=words("axis.correlation"), ticks=[-1, 0, 1], shrink=0.7)
    return figure


def _correlation_matrix(pairs: pd.DataFrame, features: list[str]) -> np.ndarray:
    """Return the square matrix of `features`, from the table `correlations`. Unknowns are NaN."""
    positions = {feature: position for position, feature in enumerate(features)}
    matrix = np.full((len(features), len(features)), np.nan)
    np.fill_diagonal(matrix, 1.0)
    shown = pairs[pairs["feature"].isin(features) & pairs["other"].isin(features)]
    for feature, other, correlation in shown.to_numpy():
        matrix[positions[feature], positions[other]] = correlation
        matrix[positions[other], positions[feature]] = correlation
    return matrix
