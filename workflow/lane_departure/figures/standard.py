"""Draws each warning against the latest margin that the regulation allows."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    INK,
    SKY,
    VERMILION,
    Source,
    legend_above,
    panels,
    placeholder,
    shorten,
)
from lane_departure.warning.system_names import predictor_name

_VERDICT_STYLES: dict[str, dict[str, Any]] = {
    "out_of_scope": {"color": "none", "edgecolors": "#C3CAD1"},
    "not_judged": {"color": "none", "edgecolors": SKY, "marker": "s"},
    "passed": {"color": INK},
    "failed": {"color": VERMILION, "marker": "x"},
}
# Values beyond these two are drawn at them.
_MAX_MARGIN = 1  # m
_MAX_DRIFT = 1.2  # m/s
_NEVER_BELOW_LATEST = 0.35  # m; runs without a warning are drawn this far below the latest margin
_GAP_AROUND_NEVER = 0.08  # m; this much is kept free above and below those runs


def standard(tables: Source, words: Words) -> Figure:
    """Return a panel for each system: the margin at which it warned, against the lateral speed.

    Each point is one run, which is one approach to a line.
    """
    table = tables["standard"]
    if table.empty:
        return placeholder(words("drives.axis.no_departures"))
    models = table["model"].unique()
    latest_margin = table["latest_margin"].iloc[0]
    never_y = latest_margin - _NEVER_BELOW_LATEST

    height = 1.5 if len(models) > 1 else 2.4
    figure, grid = panels(
        len(models), per_row=4, row_height=height, extra_height=0.9, sharex=True, sharey=True
    )
    for axes, model in zip(grid, models, strict=True):
        _draw_runs(axes, table[table["model"] == model], never_y, words)
        axes.axhline(
            latest_margin,
            color=VERMILION,
            linestyle="--",
            linewidth=1,
            label=words("drives.legend.latest"),
        )
        title = shorten(predictor_name(model, words), 20)
        axes.set(title=title, xlim=(0, 1.25), ylim=(never_y - _GAP_AROUND_NEVER, 1.05))
    grid[0].set_yticks([never_y, 0, 0.5, 1], [words("drives.axis.never"), "0", "0.5", "1"])
    figure.supxlabel(words("drives.axis.drift"))
    figure.supylabel(words("drives.axis.margin_at_onset"))
    legend_above(figure, grid[0])
    return figure


def _draw_runs(axes: Axes, runs: pd.DataFrame, never_y: float, words: Words) -> None:
    """Draw one system's runs by their verdicts. Those without a warning lie at `never_y`."""
    # A run without a warning is drawn only if it is in scope, so that one may have been due.
    is_relevant = runs["margin_at_onset"].notna() | (runs["in_scope"] == 1)
    shown = runs[is_relevant & runs["drift"].notna()]
    drifts = shown["drift"].clip(0, _MAX_DRIFT)
    lowest_margin = never_y + _GAP_AROUND_NEVER
    margins = shown["margin_at_onset"].clip(lowest_margin, _MAX_MARGIN).fillna(never_y)
    for verdict, style in _VERDICT_STYLES.items():
        has_verdict = shown["verdict"] == verdict
        label = words(f"drives.column.{verdict}")
        axes.scatter(
            drifts[has_verdict], margins[has_verdict], s=12, linewidths=0.7, label=label, **style
        )
