"""Draws three typical cases of the recommended warning system, second by second."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    FAINT,
    INK,
    MUTED,
    SKY,
    WIDE,
    Source,
    model_colour,
    shorten,
)
from lane_departure.warning.system_names import predictor_name

_EXAMPLES = ("caught", "missed", "false_alarm")
_LONGEST_STEP = 0.65  # s; no line is drawn across a longer gap
_LOWEST_MARGIN = -0.6  # m
_HIGHEST_MARGIN = 1.4  # m


def warning_timelines(tables: Source, words: Words) -> Figure:
    """Return the timelines of a timely warning, a late or missed one, and a false alarm.

    Each has a column of two panels: the margin to the nearer line above, and the score below.
    """
    examples = tables["warning_examples"]
    model = tables["warnings"].query("part == 'test' and headline == 1")["model"].iloc[0]
    figure = Figure((WIDE, 4.2), layout="constrained")
    grid = figure.subplots(2, 3, sharex=True, sharey="row", height_ratios=(3, 2))
    for column, example in enumerate(_EXAMPLES):
        margin_axes, score_axes = grid[:, column]
        timeline = examples[examples["example"] == example]
        title = words(f"drives.example.{example}")
        if timeline.empty:
            margin_axes.set_title(words("drives.example.none", kind=title))
            continue
        drive = timeline["drive"].iloc[0]
        moment = timeline["moment"].iloc[0]
        where = words("drives.example.where", drive=shorten(drive), time=moment)
        margin_axes.set_title(f"{title}\n{where}")
        _draw_timeline(margin_axes, score_axes, timeline, model_colour(model))
    grid[0, 0].set_ylabel(words("drives.axis.margin"))
    grid[1, 0].set(ylabel=words("drives.axis.score"), ylim=(0, 1.03))
    grid[1, 1].set_xlabel(words("drives.axis.time"))
    _add_legend(figure, model, words)
    return figure


def _draw_timeline(
    margin_axes: Axes, score_axes: Axes, timeline: pd.DataFrame, colour: str
) -> None:
    """Draw one example's rows of the table `warning_examples`, which has one for each frame."""
    frames = _with_breaks(timeline)
    time = frames["time"]
    nearer_margin = np.minimum(frames["margin_left"], frames["margin_right"])
    margin_axes.plot(time, nearer_margin, color=INK)
    margin_axes.axhspan(_LOWEST_MARGIN, 0, color=FAINT, linewidth=0, zorder=0)
    margin_axes.set_ylim(_LOWEST_MARGIN, _HIGHEST_MARGIN)
    score_axes.plot(time, frames["score"], ".-", color=colour, markersize=2)
    score_axes.axhline(timeline["threshold"].max(), color=MUTED, linestyle="--", linewidth=1)

    # An alarm is on from its frame until the next one. The times 0, 0.1, 0.3 with the alarms
    # 0, 1, 1 give one span, which starts at 0.1 and lasts 0.2 s.
    starts_and_durations = np.column_stack([time[:-1], np.diff(time)])
    alarm_spans = starts_and_durations[frames["alarm"][:-1] == 1]
    for axes in (margin_axes, score_axes):
        axes.axvline(0, color=MUTED, linewidth=0.8)
        axes.broken_barh(
            alarm_spans.tolist(),
            (0, 1),  # The panel's full height, by the transform below.
            transform=axes.get_xaxis_transform(),
            color=SKY,
            alpha=0.3,
            linewidth=0,
            antialiased=False,
        )


def _with_breaks(timeline: pd.DataFrame) -> dict[str, np.ndarray]:
    """Return the columns that are drawn, with a NaN in each long gap, where it breaks the line."""
    # The times 0, 0.1, 2 have a gap before position 2, and become 0, 0.1, NaN, 2.
    after_gaps = np.flatnonzero(np.diff(timeline["time"]) > _LONGEST_STEP) + 1
    return {
        name: np.insert(timeline[name].to_numpy(dtype=float), after_gaps, np.nan)
        for name in ("time", "margin_left", "margin_right", "score", "alarm")
    }


def _add_legend(figure: Figure, model: str, words: Words) -> None:
    handles = {
        words("drives.legend.near"): Line2D([], [], color=INK),
        predictor_name(model, words): Line2D([], [], color=model_colour(model)),
        words("drives.legend.threshold"): Line2D([], [], color=MUTED, linestyle="--", linewidth=1),
        words("drives.legend.alarm"): Patch(color=SKY, alpha=0.3, linewidth=0),
        words("drives.legend.over"): Patch(color=FAINT, linewidth=0),
    }
    figure.legend(handles.values(), handles.keys(), loc="outside upper center", ncols=5)
