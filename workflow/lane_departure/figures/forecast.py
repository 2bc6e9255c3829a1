"""The errors of the forecasts."""

import numpy as np
from matplotlib.figure import Figure

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    INK,
    Source,
    legend_above,
    panels,
    whisker,
)
from lane_departure.warning.system_names import PARTS, predictor_name


def forecast(tables: Source, words: Words) -> Figure:
    table = tables["forecast"]
    models = list(table["model"].unique())
    figure, grid = panels(2, 2, 1.9, sharey=True, sharex=True)
    for axes, error in zip(grid, ("rmse", "mae"), strict=True):
        for part, shift, face in zip(PARTS, (-0.15, 0.15), ("white", INK), strict=True):
            of_part = table[table["part"] == part]
            axes.errorbar(
                of_part[error],
                of_part["model"].map(models.index) + shift,
                xerr=np.hstack([whisker(row, error) for _, row in of_part.iterrows()]),
                fmt="o",
                color=INK,
                markerfacecolor=face,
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
