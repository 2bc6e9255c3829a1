"""Draws figure 8, and the thresholds that other costs would choose."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    INK,
    MUTED,
    WIDE,
    Source,
    by_paper,
    legend_above,
    model_colour,
    panels,
    single_panel,
    whiskers,
)
from lane_departure.stored.choice import chosen_model


def fig8_threshold(tables: Source, words: Words) -> Figure:
    """Return the chosen model's precision, recall and F1 by threshold, beside its test scores.

    The paper's own figure shows only F1.
    """
    model = chosen_model(tables["models"])
    all_sweeps = tables["threshold_sweep"]
    sweep = all_sweeps[all_sweeps["model"] == model]
    threshold = tables["thresholds"].set_index("model")["threshold"][model]
    part = sweep["part"].iloc[0]
    if by_paper(tables):
        return _f1_alone(sweep, threshold, words)

    metrics = tables["metrics"]
    is_test_score = (metrics["model"] == model) & (metrics["part"] == "test")
    test_scores = metrics[is_test_score].set_index("metric")
    line_styles: dict[str, dict[str, Any]] = {
        "precision": {"color": INK, "linestyle": "--", "linewidth": 1.1},
        "recall": {"color": MUTED, "linestyle": ":", "linewidth": 1.4},
        "f1": {"color": model_colour(model), "linestyle": "-", "linewidth": 2},
    }

    figure = Figure((WIDE, 3.4), layout="constrained")
    sweep_axes, test_axes = figure.subplots(1, 2, width_ratios=(2.6, 1), sharey=True)
    for position, (metric, style) in enumerate(line_styles.items()):
        sweep_axes.plot(
            sweep["threshold"],
            sweep[metric],
            drawstyle="steps-pre",  # A value holds for all thresholds down to the one before.
            label=words(f"metric.{metric}"),
            **style,
        )
        _draw_test_score(test_axes, position, test_scores.loc[[metric]], style["color"])
    _mark_threshold(sweep_axes, threshold, test_scores["value"]["f1"], model, words)

    sweep_axes.set(
        xlim=(0, 1), ylim=(0, 1.04), xlabel=words("axis.threshold"), ylabel=words("axis.score")
    )
    sweep_axes.set_title(f"{words.model(model)} · {words(f'part.{part}')}")
    metric_names = [words(f"metric.{metric}") for metric in line_styles]
    test_axes.set_xticks(range(len(metric_names)), metric_names)
    test_axes.set(xlim=(-0.4, 2.8), title=words("part.test"))
    test_axes.grid(visible=False, axis="x")
    legend_above(figure, sweep_axes, columns=5)
    return figure


def _draw_test_score(axes: Axes, x: int, row: pd.DataFrame, colour: str) -> None:
    """Draw one row of the table `metrics` as a diamond with its interval, and write its value."""
    axes.errorbar(x, row["value"], yerr=whiskers(row), fmt="D", color=colour, capsize=2)
    value = row["value"].iloc[0]
    axes.annotate(f"{value:.2f}", (x, value), xytext=(5, -3), textcoords="offset points", size=8)


def _mark_threshold(axes: Axes, threshold: float, test_f1: float, model: str, words: Words) -> None:
    """Draw an upright line at the chosen threshold, and on it the F1 of the test rows."""
    label = words("legend.threshold", value=threshold)
    axes.axvline(threshold, color=INK, linewidth=0.8, label=label)
    axes.plot(
        threshold,
        test_f1,
        "D",
        color=model_colour(model),
        markeredgecolor=INK,
        label=words("legend.test_f1"),
    )


def _f1_alone(sweep: pd.DataFrame, threshold: float, words: Words) -> Figure:
    """Return figure 8 as the paper has it: F1 against the threshold, with a line at its peak."""
    figure, axes = single_panel(3.0)
    axes.plot(sweep["threshold"], sweep["f1"], "o-", color=model_colour("logistic"))
    peak_label = words("legend.peak", value=sweep["f1"].max(), threshold=threshold)
    axes.axvline(threshold, color=INK, linewidth=0.8, linestyle="--", label=peak_label)
    axes.set(xlim=(0, 1), xlabel=words("axis.threshold"), ylabel=words("legend.test_f1"))
    legend_above(figure, axes)
    return figure


def cost_sweep(tables: Source, words: Words) -> Figure:
    """Return the chosen model's cheapest threshold and its cost, against the cost ratio λ.

    λ is the cost of a miss over that of a false alarm. Each panel also shows the threshold
    1/(1+λ), which is the cheapest if the scores are calibrated.
    """
    model = chosen_model(tables["models"])
    all_sweeps = tables["cost_sweep"]
    sweep = all_sweeps[all_sweeps["model"] == model]
    figure, grid = panels(2, per_row=2, row_height=2.5, sharex=True)
    for axes, quantity in zip(grid, ("threshold", "cost"), strict=True):
        axes.plot(
            sweep["ratio"],
            sweep[f"best_{quantity}"],
            "o-",
            color=model_colour(model),
            label=words("legend.best_threshold", model=words.model(model)),
        )
        axes.plot(
            sweep["ratio"],
            sweep[f"formula_{quantity}"],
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
