"""Draws figures 1 and 2, of the principal components."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    BLUE,
    CLASS_COLOURS,
    GREEN,
    INK,
    MUTED,
    NARROW,
    ORANGE,
    PINK,
    SILVER,
    WIDE,
    Source,
    by_paper,
    placeholder,
    shorten,
    single_panel,
)

# The classes take these in turn: no departure first, and then each kind of departure.
_COLOURS = (*CLASS_COLOURS.values(), GREEN, PINK, ORANGE, BLUE)
_MARKERS = ("o", "^", "v", "s", "D", "P")
_CROWDED_ABOVE = 500  # points; more than these are drawn smaller and paler
_LOADINGS_SHOWN = 10
_COMPONENTS_SHOWN = 20
_LABELLED_BARS_UP_TO = 8
_LABEL_FITS_ABOVE = 0.07  # the share of the variance whose bar is tall enough to hold a label
_LEGEND_ABOVE_PANEL: dict[str, Any] = {
    "loc": "lower center",
    "bbox_to_anchor": (0.5, 1),
    "ncols": 3,
    "columnspacing": 1,
}


def fig1_pca_scatter(tables: Source, words: Words) -> Figure:
    """Return a scatter plot of the rows on the first two components, beside their loadings.

    The paper's own figure has no panel of loadings.
    """
    if tables["pca"].empty:
        return placeholder(words("axis.no_numbers"))
    if by_paper(tables):
        figure = Figure((NARROW, 3.6), layout="constrained")
        _draw_scatter(figure.subplots(1, 1, width_ratios=(2,)), tables, words)
    else:
        figure = Figure((WIDE, 3.6), layout="constrained")
        scatter_axes, loading_axes = figure.subplots(1, 2, width_ratios=(2, 1))
        _draw_scatter(scatter_axes, tables, words)
        _draw_loadings(loading_axes, tables["pca_loadings"], words)
    return figure


def _draw_scatter(axes: Axes, tables: Source, words: Words) -> None:
    points = tables["pca_scores"]
    is_crowded = len(points) > _CROWDED_ABOVE
    coordinates = points[["pc1", "pc2"]]
    clipped = _clip_outliers(coordinates)
    is_outlier = (clipped != coordinates).any(axis=1)

    classes = _classes(points, words)
    for (name, in_class), colour, marker in zip(classes, cycle(_COLOURS), cycle(_MARKERS)):
        shown = clipped[in_class & ~is_outlier]
        axes.scatter(
            shown["pc1"],
            shown["pc2"],
            s=6 if is_crowded else 20,
            alpha=0.5 if is_crowded else 0.85,
            marker=marker,
            color=colour,
            linewidths=0,
            label=name,
        )
    if is_outlier.any():
        outliers = clipped[is_outlier]
        axes.scatter(
            outliers["pc1"],
            outliers["pc2"],
            s=14,
            marker="x",
            color=INK,
            linewidths=0.8,
            label=words("legend.off_scale"),
        )

    # A single feature has no second component, whose share is then 0.
    first_share, second_share, *_ = [*tables["pca"]["explained"], 0]
    axes.set_xlabel(words("axis.component_share", number=1, share=first_share))
    axes.set_ylabel(words("axis.component_share", number=2, share=second_share))
    axes.legend(markerscale=2 if is_crowded else 1, handletextpad=0.2, **_LEGEND_ABOVE_PANEL)


def _clip_outliers(coordinates: pd.DataFrame) -> pd.DataFrame:
    """Return the points with the far ones moved in, since one would squeeze the rest into a dot.

    If the middle 96% of a column run from -1 to 2, it is clipped as far again: at -4 and 5.
    """
    low, high = coordinates.quantile([0.02, 0.98]).to_numpy()
    return coordinates.clip(list(2 * low - high), list(2 * high - low))


def _classes(points: pd.DataFrame, words: Words) -> list[tuple[str, "pd.Series[bool]"]]:
    """Return each class's name and a mask of its points: no departure, and then each kind."""
    is_departure = points["label"] == 1
    # Departures that are not told apart have the one kind "".
    kinds = points.get("kind", pd.Series("", points.index))
    classes = [(words("class.0"), ~is_departure)]
    for kind in sorted(set(kinds[is_departure])):
        name = shorten(kind, 14) or words("class.1")
        classes.append((name, is_departure & (kinds == kind)))
    return classes


def _draw_loadings(axes: Axes, loadings: pd.DataFrame, words: Words) -> None:
    """Draw a pair of bars for each of the features that weigh most in the first two components."""
    by_feature = loadings.pivot(index="feature", columns="component", values="loading")
    # `pivot` sorts the features, so their order is restored. A missing second component is 0.
    by_feature = by_feature.reindex(
        index=loadings["feature"].unique(), columns=[1, 2], fill_value=0
    )
    by_feature = by_feature.rename(columns={1: "pc1", 2: "pc2"})
    weights = (by_feature**2).sum(axis=1)
    heaviest = weights.nlargest(_LOADINGS_SHOWN).index
    shown = by_feature[by_feature.index.isin(heaviest)]

    positions = np.arange(len(shown))
    axes.barh(positions - 0.19, shown["pc1"], height=0.38, color=INK, label="PC1")
    axes.barh(positions + 0.19, shown["pc2"], height=0.38, color=SILVER, label="PC2")
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.set_yticks(positions, [shorten(feature, 22) for feature in shown.index])
    axes.set(xlim=(-1, 1), xlabel=words("axis.loading"))
    axes.invert_yaxis()
    axes.grid(visible=False, axis="y")
    axes.legend(handlelength=1, **_LEGEND_ABOVE_PANEL)


def fig2_scree(tables: Source, words: Words) -> Figure:
    """Return a bar chart of each component's share of the variance, under their running total."""
    table = tables["pca"].head(_COMPONENTS_SHOWN)
    if table.empty:
        return placeholder(words("axis.no_numbers"))
    components = table["component"]
    figure, axes = single_panel(3.0)
    bars = axes.bar(components, table["explained"], color=BLUE, label=words("legend.each"))
    if len(table) <= _LABELLED_BARS_UP_TO:
        _label_bars(axes, bars, table["explained"])
    axes.plot(components, table["cumulative"], "o-", color=INK, label=words("legend.cumulative"))
    axes.set(xlabel=words("axis.component"), ylabel=words("axis.explained"), ylim=(0, 1.04))
    axes.set_xlim(0.4, len(table) + 0.6)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(xmax=1))
    axes.grid(visible=False, axis="x")
    axes.legend(loc="upper left")
    return figure


def _label_bars(axes: Axes, bars: BarContainer, shares: "pd.Series[float]") -> None:
    """Write each share inside its bar if there is room, and else above it."""
    inside = [f"{share:.1%}" if share > _LABEL_FITS_ABOVE else "" for share in shares]
    above = ["" if share > _LABEL_FITS_ABOVE else f"{share:.1%}" for share in shares]
    axes.bar_label(bars, inside, size=8, color="white", label_type="center")
    axes.bar_label(bars, above, size=8, padding=2)
