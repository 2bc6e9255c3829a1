"""Draws figure 5, the learning curves."""

from typing import Literal, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import INK, Source, model_colour, panels


class _PartStyle(NamedTuple):
    """The look of the curve of one part of the rows."""

    dashes: Literal["--", "-"]
    marker: str
    band_opacity: float


_PART_STYLES = {"train": _PartStyle("--", "", 0.09), "validation": _PartStyle("-", "o", 0.2)}
_LOG_AXIS_FROM = 10  # the largest training size over the smallest


def fig5_learning_curve(tables: Source, words: Words) -> Figure:
    """Return a figure with a panel for each model: its score against the number of training rows.

    Only the first metric in the table is shown.
    """
    all_metrics = tables["learning_curve"]
    metric = all_metrics["metric"].iloc[0]
    table = all_metrics[all_metrics["metric"] == metric]
    models = table["model"].unique()
    needs_log_axis = table["size"].max() >= _LOG_AXIS_FROM * table["size"].min()

    figure, grid = _model_panels(len(models))
    for axes, model in zip(grid, models, strict=True):
        _draw_curves(axes, table[table["model"] == model], model_colour(model))
        axes.set_title(words.model(model))
        if needs_log_axis:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            axes.xaxis.set_minor_formatter(NullFormatter())

    handles = [
        Line2D([], [], color=INK, linestyle=style.dashes, marker=style.marker)
        for style in _PART_STYLES.values()
    ]
    grid[0].legend(handles, [words(f"part.{part}") for part in _PART_STYLES], loc="lower right")
    figure.supxlabel(words("axis.training_rows"))
    figure.supylabel(words(f"metric.{metric}"))
    return figure


def _model_panels(count: int) -> tuple[Figure, list[Axes]]:
    """Return a figure and its `count` panels: four stand two by two, others up to three abreast."""
    if count == 4:
        per_row = 2
        row_height = 1.75
    else:
        per_row = 3
        row_height = 1.9 if count > 1 else 2.5
    return panels(count, per_row, row_height, extra_height=0.7, sharex=True, sharey=True)


def _draw_curves(axes: Axes, model_rows: pd.DataFrame, colour: str) -> None:
    """Draw one model's two curves, each in a band that shows its range over the folds."""
    for part, style in _PART_STYLES.items():
        curve = model_rows[model_rows["part"] == part]
        sizes = curve["size"]
        axes.plot(sizes, curve["value"], linestyle=style.dashes, marker=style.marker, color=colour)
        axes.fill_between(
            sizes, curve["low"], curve["high"], color=colour, alpha=style.band_opacity, linewidth=0
        )
