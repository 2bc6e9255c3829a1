"""Each warning against the regulation's line."""

from typing import Any

from matplotlib.figure import Figure

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    INK,
    SKY,
    VERMILION,
    Source,
    legend_above,
    panels,
    remark,
    short,
)
from lane_departure.warning.system_names import predictor_name

_STYLES: dict[str, dict[str, Any]] = {
    "out_of_scope": {"color": "none", "edgecolors": "#C3CAD1"},
    "not_judged": {"color": "none", "edgecolors": SKY, "marker": "s"},
    "passed": {"color": INK},
    "failed": {"color": VERMILION, "marker": "x"},
}


def standard(tables: Source, words: Words) -> Figure:
    table = tables["standard"]
    if table.empty:
        return remark(words("drives.axis.no_departures"))
    models = table["model"].unique()
    latest = table["latest_margin"].iloc[0]
    figure, grid = panels(
        len(models), 4, 1.5 if len(models) > 1 else 2.4, 0.9, sharex=True, sharey=True
    )
    floor = latest - 0.35
    for axes, model in zip(grid, models, strict=True):
        of_model = table[(table["model"] == model) & table["drift"].notna()]
        # A run without a warning is drawn at "never" only if one may have been due.
        of_model = of_model[of_model["margin_at_onset"].notna() | (of_model["in_scope"] == 1)]
        margins = of_model["margin_at_onset"].clip(floor + 0.08, 1).fillna(floor)
        for verdict, style in _STYLES.items():
            shown = of_model["verdict"] == verdict
            name = words(f"drives.column.{verdict}")
            drifts = of_model["drift"][shown].clip(0, 1.2)
            axes.scatter(drifts, margins[shown], 12, linewidths=0.7, label=name, **style)
        axes.axhline(
            latest,
            color=VERMILION,
            linestyle="--",
            linewidth=1,
            label=words("drives.legend.latest"),
        )
        axes.set(
            title=short(predictor_name(model, words), 20), xlim=(0, 1.25), ylim=(floor - 0.08, 1.05)
        )
    grid[0].set_yticks([floor, 0, 0.5, 1], [words("drives.axis.never"), "0", "0.5", "1"])
    figure.supxlabel(words("drives.axis.drift"))
    figure.supylabel(words("drives.axis.margin_at_onset"))
    legend_above(figure, grid[0])
    return figure
