"""Figure 5."""

from typing import Literal

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import INK, Source, model_colour, panels

_LINES: dict[str, tuple[Literal["--", "-"], str]] = {"train": ("--", ""), "validation": ("-", "o")}


def fig5_learning_curve(tables: Source, words: Words) -> Figure:
    table = tables["learning_curve"]
    metric = table["metric"].iloc[0]
    table = table[table["metric"] == metric]
    models = table["model"].unique()
    per_row, height = (2, 1.75) if len(models) == 4 else (3, 1.9 if len(models) > 1 else 2.5)
    figure, grid = panels(len(models), per_row, height, extra=0.7, sharex=True, sharey=True)
    for axes, model in zip(grid, models, strict=True):
        colour = model_colour(model)
        for part, (dashes, marker) in _LINES.items():
            line = table[(table["model"] == model) & (table["part"] == part)]
            axes.plot(line["size"], line["value"], linestyle=dashes, marker=marker, color=colour)
            axes.fill_between(
                line["size"],
                line["low"],
                line["high"],
                color=colour,
                alpha=0.2 if marker else 0.09,
                linewidth=0,
            )
        axes.set_title(words.model(model))
        if table["size"].max() >= 10 * table["size"].min():
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            axes.xaxis.set_minor_formatter(NullFormatter())
    keys = [Line2D([], [], color=INK, linestyle=d, marker=m) for d, m in _LINES.values()]
    grid[0].legend(keys, [words(f"part.{part}") for part in _LINES], loc="lower right")
    figure.supxlabel(words("axis.training_rows"))
    figure.supylabel(words(f"metric.{metric}"))
    return figure
