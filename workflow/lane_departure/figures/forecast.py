"""Draws the errors in forecasting the car's lateral offset."""

import numpy as np
from matplotlib.figure import Figure

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    INK,
    Source,
    legend_above,
    panels,
    row_whiskers,
)
from lane_departure.warning.system_names import PARTS, predictor_name

# The two parts of a model lie a little above and below its line, one hollow and one filled.
_SHIFTS = {"validation": -0.15, "test": 0.15}
_FILLS = {"validation": "white", "test": INK}


def forecast(tables: Source, words: Words) -> Figure:
    """Return a figure of each forecaster's root-mean-square and mean absolute error, in m."""
    table = tables["forecast"]
    models = list(table["model"].unique())
    figure, grid = panels(2, per_row=2, row_height=1.9, sharey=True, sharex=True)
    for axes, error in zip(grid, ("rmse", "mae"), strict=True):
        for part in PARTS:
            part_rows = table[table["part"] == part]
            positions = part_rows["model"].map(models.index)
            error_bars = [row_whiskers(row, error) for _, row in part_rows.iterrows()]
            axes.errorbar(
                part_rows[error],
                positions + _SHIFTS[part],
                xerr=np.hstack(error_bars),
                fmt="o",
                color=INK,
                markerfacecolor=_FILLS[part],
                elinewidth=0.9,
                capsize=2,
                label=words(f"part.{part}"),
            )
        axes.set_xlabel(words(f"drives.axis.{error}"))
        axes.grid(visible=False, axis="y")
    grid[0].set_yticks(range(len(models)), [predictor_name(model, words) for model in models])
    grid[0].set(xlim=(0, None), ylim=(len(models) - 0.5, -0.5))
    legend_above(figure, grid[0])
    return figure
