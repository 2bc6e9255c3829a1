"""Figure 8, and the thresholds that other costs would choose."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    INK,
    MUTED,
    WIDE,
    Source,
    by_paper,
    canvas,
    legend_above,
    model_colour,
    panels,
    whiskers,
)
from lane_departure.stored.choice import chosen_model


def fig8_threshold(tables: Source, words: Words) -> Figure:
    model = chosen_model(tables["models"])
    table = tables["threshold_sweep"]
    table = table[table["model"] == model]
    threshold = tables["thresholds"].set_index("model")["threshold"][model]
    part = table["part"].iloc[0]
    if by_paper(tables):
        return _f1_alone(table, threshold, words)
    figure = Figure((WIDE, 3.4), layout="constrained")
    curves, result = figure.subplots(1, 2, width_ratios=(2.6, 1), sharey=True)
    lines = {
        "precision": (INK, "--", 1.1),
        "recall": (MUTED, ":", 1.4),
        "f1": (model_colour(model), "-", 2),
    }
    test = tables["metrics"]
    test = test[(test["model"] == model) & (test["part"] == "test")].set_index("metric")
    for place, (metric, (colour, dashes, width)) in enumerate(lines.items()):
        curves.plot(
            table["threshold"],
            table[metric],
            drawstyle="steps-pre",  # Each value holds back to the score before.
            color=colour,
            linestyle=dashes,
            linewidth=width,
            label=words(f"metric.{metric}"),
        )
        row = test.loc[[metric]]
        result.errorbar(place, row["value"], whiskers(row), fmt="D", color=colour, capsize=2)
        result.annotate(
            f"{row['value'].iloc[0]:.2f}",
            (place, row["value"].iloc[0]),
            (5, -3),
            textcoords="offset points",
            size=8,
        )
    curves.axvline(
        threshold, color=INK, linewidth=0.8, label=words("legend.threshold", value=threshold)
    )
    curves.plot(
        threshold,
        test["value"]["f1"],
        "D",
        color=model_colour(model),
        markeredgecolor=INK,
        label=words("legend.test_f1"),
    )
    curves.set(
        xlim=(0, 1), ylim=(0, 1.04), xlabel=words("axis.threshold"), ylabel=words("axis.score")
    )
    curves.set_title(f"{words.model(model)} · {words(f'part.{part}')}")
    result.set_xticks(range(3), [words(f"metric.{metric}") for metric in lines])
    result.set(xlim=(-0.4, 2.8), title=words("part.test"))
    result.grid(visible=False, axis="x")
    legend_above(figure, curves, 5)
    return figure


def _f1_alone(table: pd.DataFrame, threshold: float, words: Words) -> Figure:
    figure, axes = canvas(3.0)
    axes.plot(table["threshold"], table["f1"], "o-", color=model_colour("logistic"))
    peak = words("legend.peak", value=table["f1"].max(), threshold=threshold)
    axes.axvline(threshold, color=INK, linewidth=0.8, linestyle="--", label=peak)
    axes.set(xlim=(0, 1), xlabel=words("axis.threshold"), ylabel=words("legend.test_f1"))
    legend_above(figure, axes)
    return figure


def cost_sweep(tables: Source, words: Words) -> Figure:
    model = chosen_model(tables["models"])
    table = tables["cost_sweep"]
    table = table[table["model"] == model]
    figure, grid = panels(2, 2, 2.5, sharex=True)
    for axes, quantity in zip(grid, ("threshold", "cost"), strict=True):
        axes.plot(
            table["ratio"],
            table[f"best_{quantity}"],
            "o-",
            color=model_colour(model),
            label=words("legend.best_threshold", model=words.model(model)),
        )
        axes.plot(
            table["ratio"],
            table[f"formula_{quantity}"],
            "s--",
            color=INK,
            markersize=3,
            linewidth=1,
            label="1/(1+λ)",
        )
        axes.set(xscale="log", xlabel=words("axis.cost_ratio"), ylabel=words(f"axis.{quantity}"))
        axes.set_ylim(bottom=0)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    legend_above(figure, grid[0])
    return figure
