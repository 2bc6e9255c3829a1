"""Score against the number of features."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import INK, MUTED, Source, canvas, legend_above, model_colour


def subsets(tables: Source, words: Words) -> Figure:
    table = tables["subsets"]
    trials = tables["subset_choice"].query("part == 'validation'")
    # Tables of version 0.2 lack these two columns.
    screen, at_chance = (trials.iloc[0].get(name) for name in ("screen", "at_chance"))
    figure, axes = canvas(3.6)
    axes.plot(
        table["size"],
        table["auc"],
        "o",
        color=MUTED,
        alpha=0.4,
        markeredgewidth=0,
        markersize=4,
        label=words("legend.subset", model=words.model(screen or "logistic")),
    )
    best = table.groupby("size")["auc"].max()
    axes.plot(best.index, best, color=MUTED, linewidth=1, label=words("legend.best_subset"))
    model = trials["model"].iloc[0]
    reach = (trials["high"] - trials["low"]) / 2
    axes.errorbar(
        trials["size"] + 0.12,
        trials["auc"],
        reach,
        fmt="D",
        color=model_colour(model),
        capsize=2,
        label=words.model(model),
    )
    axes.axhline(
        trials["auc_all"].iloc[0],
        color=model_colour(model),
        linestyle="--",
        linewidth=1,
        label=words("legend.all_features"),
    )
    last = trials.iloc[-1]
    if not at_chance:
        ring: dict[str, Any] = {
            "markersize": 12,
            "markerfacecolor": "none",
            "label": words("legend.recommended"),
        }
        axes.plot(last["size"] + 0.12, last["auc"], "o", color=INK, **ring)
    axes.set(xlabel=words("axis.feature_count"), ylabel=words("axis.validation_auc"))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if table["size"].max() > 40:  # Forward selection stops far short of all features.
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    legend_above(figure, axes, 2)
    return figure
