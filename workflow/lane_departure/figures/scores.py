"""Draws how well the models score. Figure 4, of the ROC curves, is one such view."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lane_departure.core.metrics import HIGHER_IS_BETTER
from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    INK,
    MUTED,
    WIDE,
    Source,
    by_paper,
    legend_above,
    model_colour,
    model_style,
    panels,
    single_panel,
    whiskers,
)
from lane_departure.modelling.models import MAJORITY
from lane_departure.stored.choice import chosen_model

# In `overfitting`, each part has its marker, and its shift down from the model's line.
_PART_MARKERS = {"train": "x", "validation": "s", "test": "o"}
_PART_SHIFTS = {"train": -0.22, "validation": 0, "test": 0.22}


def fig4_roc(tables: Source, words: Words) -> Figure:
    """Return the ROC curves on the test rows, beside each model's AUC with its interval.

    The paper's own figure is only a bar chart of the AUCs.
    """
    aucs = _metric_by_model(tables, "auc")
    if by_paper(tables):
        return _auc_bars(aucs, words)
    figure = Figure((WIDE, 3.5), layout="constrained")
    curve_axes, auc_axes = figure.subplots(1, 2, width_ratios=(1.35, 1))
    _draw_roc_curves(curve_axes, tables, aucs, words)

    shown = aucs.drop(index=MAJORITY, errors="ignore")
    _draw_estimates(auc_axes, shown)
    _label_models(auc_axes, list(shown.index), words)
    has_intervals = whiskers(shown) is not None
    auc_axes.set_xlabel(words("axis.test_auc_interval" if has_intervals else "axis.test_auc"))
    return figure


def _auc_bars(aucs: pd.DataFrame, words: Words) -> Figure:
    figure, axes = single_panel(3.0)
    names = [words.model(model) for model in aucs.index]
    colours = [model_colour(model) for model in aucs.index]
    bars = axes.bar(names, aucs["value"], width=0.6, color=colours)
    axes.bar_label(bars, fmt="%.3f", padding=2)
    axes.set(ylim=(0, 1.09), ylabel=words("axis.test_auc"))
    axes.grid(visible=False, axis="x")
    return figure


def _draw_roc_curves(axes: Axes, tables: Source, aucs: pd.DataFrame, words: Words) -> None:
    _draw_diagonal(axes)
    for model, curve in tables["curves"].groupby("model", sort=False):
        if model == MAJORITY:  # The baseline's curve is the diagonal.
            continue
        label = f"{words.model(str(model))}  {aucs['value'][model]:.3f}"
        # Above the highest threshold no row is called a departure, so the curve ends at (0, 0).
        x = [*curve["false_positive_rate"], 0]
        y = [*curve["recall"], 0]
        axes.plot(x, y, label=label, **_curve_style(model, tables))
    axes.set(xlabel=words("axis.false_positive_rate"), ylabel=words("axis.true_positive_rate"))
    axes.legend(
        loc="lower right",
        title="AUC",
        title_fontsize=8,
        frameon=True,
        edgecolor="none",
        handlelength=3,
    )


def precision_recall(tables: Source, words: Words) -> Figure:
    """Return each model's precision-recall curve on the test rows, with its average precision."""
    figure, axes = single_panel(3.9)
    averages = _metric_by_model(tables, "average_precision")
    for model, curve in tables["curves"].groupby("model", sort=False):
        value, low, high = averages.loc[[model], ["value", "low", "high"]].iloc[0]
        label = f"{words.model(str(model))} {value:.2f}"
        if not np.isnan(low):
            label += f" ({low:.2f}–{high:.2f})"
        # The precision at the highest threshold is carried on to a recall of 0.
        x = [*curve["recall"], 0]
        y = [*curve["precision"], curve["precision"].iloc[-1]]
        axes.step(x, y, where="post", **_curve_style(model, tables), label=label)
    axes.set(xlabel=words("metric.recall"), ylabel=words("metric.precision"), ylim=(0, 1.03))
    figure.legend(
        loc="outside upper center", ncols=2, fontsize=7, handlelength=2.4, columnspacing=1
    )
    return figure


def metrics(tables: Source, words: Words) -> Figure:
    """Return a figure with a panel for each metric: every model's test score with its interval."""
    model_count = tables["metrics"]["model"].nunique()
    height = 0.55 + 0.22 * model_count
    figure, grid = panels(len(HIGHER_IS_BETTER), per_row=3, row_height=height, sharey=True)
    for axes, metric in zip(grid, HIGHER_IS_BETTER, strict=True):
        estimates = _metric_by_model(tables, metric)
        _draw_estimates(axes, estimates)
        _label_models(axes, list(estimates.index), words)
        axes.set_title(words(f"metric.{metric}"))
    figure.supxlabel(words("axis.test_interval"))
    return figure


def overfitting(tables: Source, words: Words) -> Figure:
    """Return each model's AUC and average precision on training, validation and test rows."""
    models = tables["models"].set_index("model")
    figure, grid = panels(2, per_row=2, row_height=0.5 * len(models), extra_height=1.1, sharey=True)
    for axes, metric in zip(grid, ("auc", "average_precision"), strict=True):
        for part, marker in _PART_MARKERS.items():
            if part == "train":
                estimates = models[f"train_{metric}"].to_frame("value")
            else:
                estimates = _metric_by_model(tables, metric, part).loc[models.index]
            _draw_estimates(axes, estimates, _PART_SHIFTS[part], marker)
            # An empty line gives the legend an entry in no model's colour.
            axes.plot([], [], marker, color=INK, label=words(f"part.{part}"))
        _label_models(axes, list(models.index), words)
        axes.set_xlabel(words(f"metric.{metric}"))
    legend_above(figure, grid[0])
    return figure


def calibration(tables: Source, words: Words) -> Figure:
    """Return a panel for each model: the observed share of departures against the predicted one."""
    brier = _metric_by_model(tables, "brier").drop(index=MAJORITY)
    figure, grid = panels(len(brier), per_row=4, row_height=1.9, sharex=True, sharey=True)
    reliability = tables["reliability"]
    for axes, model in zip(grid, brier.index, strict=True):
        bins = reliability[reliability["model"] == model]
        _draw_diagonal(axes)
        axes.errorbar(
            bins["predicted"],
            bins["observed"],
            yerr=whiskers(bins, "observed"),
            fmt="o-",
            color=model_colour(model),
            elinewidth=0.8,
            markersize=3,
        )
        title = f"{words.model(model)}\n{words('metric.brier')} {brier['value'][model]:.3f}"
        axes.set_title(title, size=8.5)
        axes.set(xticks=np.linspace(0, 1, 3), yticks=np.linspace(0, 1, 3))
    figure.supxlabel(words("axis.predicted"))
    figure.supylabel(words("axis.observed"))
    return figure


def _metric_by_model(tables: Source, metric: str, part: str = "test") -> pd.DataFrame:
    """Return one metric's rows of the table `metrics` for one part, indexed by model."""
    table = tables["metrics"]
    is_wanted = (table["part"] == part) & (table["metric"] == metric)
    return table[is_wanted].set_index("model")


def _draw_estimates(
    axes: Axes, estimates: pd.DataFrame, shift: float = 0, marker: str = "o"
) -> None:
    """Draw each model's `value` and interval on a line of its own, moved down by `shift` lines."""
    for position, model in enumerate(estimates.index):
        row = estimates.loc[[model]]
        axes.errorbar(
            row["value"],
            position + shift,
            xerr=whiskers(row),
            color=model_colour(model),
            fmt=marker,
        )


def _label_models(axes: Axes, models: list[str], words: Words) -> None:
    """List the models down the y axis, the first at the top."""
    axes.set_yticks(range(len(models)), [words.model(model) for model in models])
    axes.set_ylim(len(models) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.grid(visible=False, axis="y")


def _draw_diagonal(axes: Axes) -> None:
    axes.plot([0, 1], [0, 1], ":", color=MUTED, linewidth=1)


def _curve_style(model: object, tables: Source) -> dict[str, Any]:
    """Return the style of a model's curve. The chosen model's is the boldest, and lies on top."""
    is_chosen = model == chosen_model(tables["models"])
    weight = {"linewidth": 2.2, "zorder": 3} if is_chosen else {"linewidth": 1.2}
    return model_style(str(model)) | weight | {"marker": ""}
