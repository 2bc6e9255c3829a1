"""Figure 6, and every model's confusion matrix."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import INK, Source, canvas, model_colour, panels, short
from lane_departure.modelling.selection import tree_or_chosen
from lane_departure.stored.choice import chosen_model


def _two_classes(axes: Axes, row: Any, words: Words, size: float) -> None:
    """With the true positives at the top left, as in the report's table."""
    counts = np.array([[row["tp"], row["fn"]], [row["fp"], row["tn"]]])
    _matrix(axes, counts, [words("class.1"), words("class.0")], row["model"], size)


def _matrix(axes: Axes, counts: np.ndarray, classes: list[str], model: str, size: float) -> None:
    # Shading by share of the true class, so that rare departures do not look empty.
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    shading = LinearSegmentedColormap.from_list("", ["white", model_colour(model)])
    edges = np.arange(len(classes) + 1) - 0.5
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
    axes.set_xticks(range(len(classes)), [short(name, 14) for name in classes])
    axes.set_yticks(range(len(classes)), [short(name, 14) for name in classes])
    axes.set_ylim(edges[-1], edges[0])
    axes.grid(visible=False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def fig6_confusion_matrix(tables: Source, words: Words) -> Figure:
    model = tree_or_chosen(tables["models"])
    table = tables["confusion"]
    row = table[(table["model"] == model) & (table["part"] != "validation")].iloc[0]
    figure, axes = canvas(3.1, width=4.0)
    _two_classes(axes, row, words, 10)
    axes.set(xlabel=words("axis.said"), ylabel=words("axis.true"))
    axes.set_title(f"{words.model(model)} · {words('part.' + row['part'])}")
    return figure


def kinds(tables: Source, words: Words) -> Figure:
    model = chosen_model(tables["models"])
    table = tables["kinds"].query("model == @model and part == 'test'")
    _, *names = table["label"].unique()
    # The first is no departure, which goes last.
    counts = np.roll(table["count"].to_numpy().reshape(len(names) + 1, -1), -1, axis=(0, 1))
    side = min(2.2 + 0.5 * len(counts), 6.8)
    figure, axes = canvas(0.8 * side, side)
    _matrix(axes, counts, [*names, words("class.0")], model, 9 if len(counts) < 6 else 6)
    axes.set(xlabel=words("axis.said"), ylabel=words("axis.true"))
    axes.set_title(f"{words.model(model)} · {words('part.test')}")
    return figure


def confusion_matrices(tables: Source, words: Words) -> Figure:
    table = tables["confusion"].query("part == 'test'")
    figure, grid = panels(len(table), 3, 1.7, sharey=True)
    for axes, (_, row) in zip(grid, table.iterrows(), strict=True):
        _two_classes(axes, row, words, 8)
        axes.set_title(words.model(row["model"]))
    figure.supxlabel(words("axis.said"))
    figure.supylabel(words("axis.true"))
    return figure
