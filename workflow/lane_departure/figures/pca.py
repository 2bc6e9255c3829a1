"""Figures 1 and 2."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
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
    WIDE,
    Source,
    by_paper,
    canvas,
    remark,
    short,
)

_COLOURS = (*CLASS_COLOURS.values(), GREEN, PINK, ORANGE, BLUE)
_LOADINGS_SHOWN = 10
_COMPONENTS_SHOWN = 20
_ABOVE: dict[str, Any] = {
    "loc": "lower center",
    "bbox_to_anchor": (0.5, 1),
    "ncols": 3,
    "columnspacing": 1,
}


def fig1_pca_scatter(tables: Source, words: Words) -> Figure:
    if tables["pca"].empty:
        return remark(words("axis.no_numbers"))
    figure = Figure((NARROW if by_paper(tables) else WIDE, 3.6), layout="constrained")
    ratios = (2,) if by_paper(tables) else (2, 1)
    plane, *beside = figure.subplots(1, len(ratios), width_ratios=ratios, squeeze=False)[0]
    points = tables["pca_scores"]
    dense = len(points) > 500
    # One far point would squeeze the rest into a dot, so such points sit on the frame instead.
    low, high = points[["pc1", "pc2"]].quantile([0.02, 0.98]).to_numpy()
    placed = points[["pc1", "pc2"]].clip(list(2 * low - high), list(2 * high - low))
    beyond = (placed != points[["pc1", "pc2"]]).any(axis=1)
    for (name, is_its), colour, marker in zip(
        _classes(points, words), cycle(_COLOURS), cycle("o^vsDP")
    ):
        shown = placed[is_its & ~beyond]
        plane.scatter(
            shown["pc1"],
            shown["pc2"],
            s=6 if dense else 20,
            alpha=0.5 if dense else 0.85,
            marker=marker,
            color=colour,
            linewidths=0,
            label=name,
        )
    if beyond.any():
        plane.scatter(
            *placed[beyond].to_numpy().T,
            s=14,
            marker="x",
            color=INK,
            linewidths=0.8,
            label=words("legend.off_scale"),
        )
    explained = [*tables["pca"]["explained"], 0]
    plane.set_xlabel(words("axis.component_share", number=1, share=explained[0]))
    plane.set_ylabel(words("axis.component_share", number=2, share=explained[1]))
    plane.legend(markerscale=2 if dense else 1, handletextpad=0.2, **_ABOVE)
    for axes in beside:
        _loadings(axes, tables["pca_loadings"], words)
    return figure


def _classes(points: pd.DataFrame, words: Words) -> list[tuple[str, "pd.Series[bool]"]]:
    """No departure, and each kind of departure, with its points."""
    departs = points["label"] == 1
    kinds = points.get("kind", pd.Series("", points.index))
    names = {kind: short(kind, 14) or words("class.1") for kind in sorted(set(kinds[departs]))}
    return [(words("class.0"), ~departs), *((names[k], departs & (kinds == k)) for k in names)]


def _loadings(bars: Axes, loadings: pd.DataFrame, words: Words) -> None:
    wide = loadings.pivot(index="feature", columns="component", values="loading")
    wide = wide.reindex(index=loadings["feature"].unique(), columns=[1, 2], fill_value=0)
    wide = wide[wide.index.isin((wide**2).sum(axis=1).nlargest(_LOADINGS_SHOWN).index)]
    places = np.arange(len(wide))
    bars.barh(places - 0.19, wide[1], 0.38, color=INK, label="PC1")
    bars.barh(places + 0.19, wide[2], 0.38, color="#A7B0B9", label="PC2")
    bars.axvline(0, color=MUTED, linewidth=0.8)
    bars.set_yticks(places, [short(name, 22) for name in wide.index])
    bars.set(xlim=(-1, 1), xlabel=words("axis.loading"))
    bars.invert_yaxis()
    bars.grid(visible=False, axis="y")
    bars.legend(handlelength=1, **_ABOVE)


def fig2_scree(tables: Source, words: Words) -> Figure:
    table = tables["pca"].head(_COMPONENTS_SHOWN)
    if table.empty:
        return remark(words("axis.no_numbers"))
    figure, axes = canvas(3.0)
    bars = axes.bar(table["component"], table["explained"], color=BLUE, label=words("legend.each"))
    if len(table) <= 8:
        room = table["explained"] > 0.07
        axes.bar_label(
            bars,
            [f"{v:.1%}" if r else "" for v, r in zip(table["explained"], room, strict=True)],
            size=8,
            color="white",
            label_type="center",
        )
        axes.bar_label(
            bars,
            ["" if r else f"{v:.1%}" for v, r in zip(table["explained"], room, strict=True)],
            size=8,
            padding=2,
        )
    axes.plot(
        table["component"], table["cumulative"], "o-", color=INK, label=words("legend.cumulative")
    )
    axes.set(xlabel=words("axis.component"), ylabel=words("axis.explained"), ylim=(0, 1.04))
    axes.set_xlim(0.4, len(table) + 0.6)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(visible=False, axis="x")
    axes.legend(loc="upper left")
    return figure
