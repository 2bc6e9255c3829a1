"""Figure 6, and every model's confusion matrix."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from lane_departure.core.wording.catalogue import Words
from lane_departure.figures.catalogue import declared
from lane_departure.figures.style import INK, Source, canvas, model_colour, panels
from lane_departure.modelling.selection import tree_or_chosen


def _matrix(axes: Axes, row: Any, words: Words, size: float) -> None:
    counts = np.array([[row["tn"], row["fp"]], [row["fn"], row["tp"]]])
    # Shading by share of the true class, so that rare departures do not look empty.
    shares = counts / counts.sum(axis=1, keepdims=True)
    shading = LinearSegmentedColormap.from_list("", ["white", model_colour(row["model"])])
    edges = [-0.5, 0.5, 1.5]
    axes.pcolormesh(edges, edges, shares, cmap=shading, vmin=-0.08, vmax=1.6, edgecolors="white")
    for (true, said), count in np.ndenumerate(counts):
        axes.text(
            said,
            true,
            f"{count:,}\n{shares[true, said]:.1%}",
            ha="center",
            va="center",
            size=size,
            color=INK,
        )
    classes = [words("class.0"), words("class.1")]
    axes.set_xticks([0, 1], classes)
    axes.set_yticks([0, 1], classes)
    axes.set_ylim(1.5, -0.5)
    axes.grid(visible=False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


@declared("evaluate", ["confusion", "models"])
def fig6_confusion_matrix(tables: Source, words: Words) -> Figure:
    model, table = tree_or_chosen(tables["models"]), tables["confusion"]
    row = table[(table["model"] == model) & (table["part"] != "validation")].iloc[0]
    figure, axes = canvas(3.1, width=4.0)
    _matrix(axes, row, words, 10)
    axes.set(xlabel=words("axis.said"), ylabel=words("axis.true"))
    axes.set_title(f"{words.model(model)} · {words('part.' + row['part'])}")
    return figure


@declared("evaluate", ["confusion"])
def confusion_matrices(tables: Source, words: Words) -> Figure:
    table = tables["confusion"].query("part == 'test'")
    figure, grid = panels(len(table), 3, 1.7, sharey=True)
    for axes, (_, row) in zip(grid, table.iterrows(), strict=True):
        _matrix(axes, row, words, 8)
        axes.set_title(words.model(row["model"]))
    figure.supxlabel(words("axis.said"))
    figure.supylabel(words("axis.true"))
    return figure
