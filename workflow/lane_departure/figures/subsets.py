"""Draws the score against the number of features."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    INK,
    MUTED,
    Source,
    legend_above,
    model_colour,
    single_panel,
)

_SHIFT = 0.12  # features; the chosen model is drawn this far to the right of the screened subsets
_LOG_AXIS_ABOVE = 40  # features


def subsets(tables: Source, words: Words) -> Figure:
    """Return a figure of the validation AUC that subsets of the features reach, by their size.

    One model screens many subsets, and the chosen model is then tried on the best of each size.
    """
    screened = tables["subsets"]
    tried = tables["subset_choice"].query("part == 'validation'")
    # Tables of version 0.2 lack these two columns.
    screening_model = tried.iloc[0].get("screen") or "logistic"
    is_at_chance = tried.iloc[0].get("at_chance")

    figure, axes = single_panel(3.6)
    _draw_screened(axes, screened, screening_model, words)
    _draw_tried(axes, tried, words)
    if not is_at_chance:  # If all features together do not beat chance, no subset is recommended.
        recommended = tried.iloc[-1]
        axes.plot(
            recommended["size"] + _SHIFT,
            recommended["auc"],
            "o",
            color=INK,
            markersize=12,
            markerfacecolor="none",
            label=words("legend.recommended"),
        )
    axes.set(xlabel=words("axis.feature_count"), ylabel=words("axis.validation_auc"))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    # Forward selection stops far short of all features, which would leave most of the axis empty.
    if screened["size"].max() > _LOG_AXIS_ABOVE:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    legend_above(figure, axes, columns=2)
    return figure


def _draw_screened(axes: Axes, screened: pd.DataFrame, model: str, words: Words) -> None:
    """Draw a dot for each subset that `model` screened, and a line through each size's best."""
    axes.plot(
        screened["size"],
        screened["auc"],
        "o",
        color=MUTED,
        alpha=0.4,
        markeredgewidth=0,
        markersize=4,
        label=words("legend.subset", model=words.model(model)),
    )
    best = screened.groupby("size")["auc"].max()
    axes.plot(best.index, best, color=MUTED, linewidth=1, label=words("legend.best_subset"))


def _draw_tried(axes: Axes, tried: pd.DataFrame, words: Words) -> None:
    """Draw the chosen model's AUC on each subset that it was tried on, and on all features."""
    model = tried["model"].iloc[0]
    # The interval is that of the difference from the AUC with all features.
    half_widths = (tried["high"] - tried["low"]) / 2
    axes.errorbar(
        tried["size"] + _SHIFT,
        tried["auc"],
        yerr=half_widths,
        fmt="D",
        color=model_colour(model),
        capsize=2,
        label=words.model(model),
    )
    axes.axhline(
        tried["auc_all"].iloc[0],
        color=model_colour(model),
        linestyle="--",
        linewidth=1,
        label=words("legend.all_features"),
    )
