"""Three typical warnings, second by second."""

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
    short,
)
from lane_departure.warning.system_names import predictor_name

_EXAMPLES = ("caught", "missed", "false_alarm")
_LONGEST_STEP = 0.65  # s; no line is drawn across a longer gap


def warning_timelines(tables: Source, words: Words) -> Figure:
    examples = tables["warning_examples"]
    points = tables["warnings"]
    model = points.query("part == 'test' and headline == 1")["model"].iloc[0]
    figure = Figure((WIDE, 4.2), layout="constrained")
    grid = figure.subplots(2, 3, sharex=True, sharey="row", height_ratios=(3, 2))
    for example, (above, below) in zip(_EXAMPLES, grid.T, strict=True):
        timeline = examples[examples["example"] == example]
        title = words(f"drives.example.{example}")
        if timeline.empty:
            above.set_title(words("drives.example.none", kind=title))
            continue
        drive = timeline["drive"].iloc[0]
        moment = timeline["moment"].iloc[0]
        where = words("drives.example.where", drive=short(drive), time=moment)
        above.set_title(f"{title}\n{where}")
        _timeline(above, below, timeline, model_colour(model))
    grid[0, 0].set_ylabel(words("drives.axis.margin"))
    grid[1, 0].set(ylabel=words("drives.axis.score"), ylim=(0, 1.03))
    grid[1, 1].set_xlabel(words("drives.axis.time"))
    key = {
        words("drives.legend.near"): Line2D([], [], color=INK),
        predictor_name(model, words): Line2D([], [], color=model_colour(model)),
        words("drives.legend.threshold"): Line2D([], [], color=MUTED, linestyle="--", linewidth=1),
        words("drives.legend.alarm"): Patch(color=SKY, alpha=0.3, linewidth=0),
        words("drives.legend.over"): Patch(color=FAINT, linewidth=0),
    }
    figure.legend(key.values(), key.keys(), loc="outside upper center", ncols=5)
    return figure


def _timeline(above: Axes, below: Axes, timeline: pd.DataFrame, colour: str) -> None:
    gaps = np.flatnonzero(np.diff(timeline["time"]) > _LONGEST_STEP) + 1
    time, left, right, score, alarm = (
        np.insert(timeline[name].to_numpy(dtype=float), gaps, np.nan)
        for name in ("time", "margin_left", "margin_right", "score", "alarm")
    )
    above.plot(time, np.minimum(left, right), color=INK)
    above.axhspan(-0.6, 0, color=FAINT, linewidth=0, zorder=0)
    above.set_ylim(-0.6, 1.4)
    below.plot(time, score, ".-", color=colour, markersize=2)
    below.axhline(timeline["threshold"].max(), color=MUTED, linestyle="--", linewidth=1)
    # The alarm is on from a frame until the next one.
    sounding = np.column_stack([time[:-1], np.diff(time)])[alarm[:-1] == 1]
    for axes in (above, below):
        axes.axvline(0, color=MUTED, linewidth=0.8)
        axes.broken_barh(
            sounding.tolist(),
            (0, 1),
            transform=axes.get_xaxis_transform(),
            color=SKY,
            alpha=0.3,
            linewidth=0,
            antialiased=False,
        )
