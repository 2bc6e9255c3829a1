"""The one style of all figures."""

import textwrap
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any, TypeAlias

import matplotlib as mpl
import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.rcsetup import cycler
from pylopdf_fonts_zh_cn import sans_path

from lane_departure.core.presentation import OWN_STYLES
from lane_departure.modelling.models import MODELS
from lane_departure.warning.system_names import UNTUNED

Source: TypeAlias = Mapping[str, pd.DataFrame]

# Okabe and Ito's palette, which stays distinct with any common colour blindness.
BLUE, ORANGE, GREEN, PINK, VERMILION, SKY = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9",
)  # fmt: skip
PALETTE = [BLUE, ORANGE, GREEN, PINK, VERMILION, SKY]
INK, MUTED, FAINT = "#1F2933", "#66707A", "#E3E7EB"
CLASS_COLOURS = {0: SKY, 1: VERMILION}
NARROW = 4.8
WIDE = 6.8
"""Widths in inches: one column, and the full text block."""
MAX_FEATURES = 16

fontManager.addfont(sans_path())

_LONG = (0, (7, 1.5))
_DOTS_AND_DASH = (0, (3, 1, 1, 1, 1, 1))
_MODEL_STYLES: tuple[tuple[str, Any, str], ...] = (
    (BLUE, "-", "o"),
    (ORANGE, "--", "s"),
    (GREEN, "-.", "^"),
    (PINK, ":", "v"),
    (VERMILION, _DOTS_AND_DASH, "D"),
    ("#332288", (0, (5, 1, 1, 1)), "d"),
    ("#999933", (0, (2, 2)), "H"),
)
_OTHER_STYLES: dict[str, tuple[str, Any, str]] = {
    "majority": (MUTED, (0, (1, 3)), "x"),
    "least_margin": (SKY, _LONG, "P"),
    "selected": (VERMILION, "-", "p"),
    "tlc": (INK, (0, (3, 3)), "X"),
    "tlc_kalman": (MUTED, (0, (1, 1)), "<"),
    "margin": ("#A7B0B9", (0, (7, 2, 1, 2)), ">"),
    "future_offset": ("#6B3E26", (0, (12, 1.5)), "h"),
}
# For logged systems and the user's own, in turn: stars with a number of points.
_NAMED_STYLES = (("#882255", 5), ("#117733", 4), ("#AA4499", 3), ("#44AA99", 6), ("#CC6677", 8))
_SETTINGS: dict[Any, Any] = {
    "font.family": ["DejaVu Sans", "Noto Sans SC"],
    "font.size": 9,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.titlesize": 9,
    "axes.titley": 1.0,  # Fixed, or every draw would measure the axes to place the title.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.formatter.useoffset": False,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "figure.labelsize": 9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "lines.markersize": 4.5,
    "axes.prop_cycle": cycler("color", PALETTE),
    "hatch.linewidth": 0.5,
}
_WHATEVER_THE_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # A column may be called "cost $ per km $".
    "text.usetex": False,
    # Files are vector drawings, so the layout needs few pixels, and text widths that ignore them.
    "figure.dpi": 72,
    "text.hinting": "none",
    "savefig.dpi": 300,
    "svg.hashsalt": "lane-departure",
}


@contextmanager
def house_style(style: str = "colour") -> Iterator[None]:
    with mpl.rc_context():
        mpl.rcdefaults()  # A user's matplotlibrc must not change the bytes.
        mpl.rcParams.update(_SETTINGS)
        if style not in OWN_STYLES:
            matplotlib.style.use(Path(style))  # It ignores what is not style, such as `backend`.
            fonts = dict.fromkeys([*mpl.rcParams["font.family"], *_SETTINGS["font.family"]])
            mpl.rcParams["font.family"] = list(fonts)
        mpl.rcParams.update(_WHATEVER_THE_STYLE)
        yield


def model_colour(model: str) -> str:
    return model_style(model)["color"]  # type: ignore[no-any-return]


def model_style(model: str) -> dict[str, Any]:
    """One colour, line and marker for each model or system, so that figures also read in grey."""
    if model in MODELS:
        colour, dashes, marker = _MODEL_STYLES[list(MODELS).index(model) % len(_MODEL_STYLES)]
    else:
        colour, dashes, marker = _OTHER_STYLES.get(model, (INK, "-", "*"))
    return {"color": colour, "linestyle": dashes, "marker": marker}


def system_styles(warnings: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """`model_style` for each system, which also tells apart those that the user has named."""
    styles = {model: model_style(model) for model in warnings["model"]}
    named = warnings.loc[warnings["kind"].isin(UNTUNED), "model"].unique()
    for model, (colour, points) in zip(named, cycle(_NAMED_STYLES)):
        styles[model] |= {"color": colour, "marker": (points, 1, 0), "markersize": 9}
    return styles


def by_paper(tables: Source) -> bool:
    """Its figures keep the single panel that the paper gives them."""
    return bool(tables["dataset"]["method"].iloc[0] == "paper")


def canvas(height: float, width: float = NARROW) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots()


def remark(text: str) -> Figure:
    """In place of a figure that has nothing to show."""
    figure, axes = canvas(0.8)
    axes.text(0.5, 0.5, text, ha="center", va="center", color=MUTED)
    axes.set_axis_off()
    return figure


def panels(
    count: int, per_row: int, row_height: float, extra: float = 0.4, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """`count` panels in even rows of at most `per_row`, with `extra` inches for shared labels."""
    rows = -(-count // per_row)
    columns = -(-count // rows)
    figure = Figure(
        (WIDE if columns > 1 else NARROW, rows * row_height + extra), layout="constrained"
    )
    grid = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for index in range(count, len(grid)):
        grid[index].remove()
        grid[index - columns].tick_params(labelbottom=True)
    return figure, grid[:count]


def legend_above(figure: Figure, source: Axes, columns: int = 4, **options: Any) -> None:
    figure.legend(
        *source.get_legend_handles_labels(), loc="outside upper center", ncols=columns, **options
    )


def short(name: str, width: int = 24) -> str:
    """A user's name on at most two lines. Its end is kept, since that often tells names apart."""
    if any(unicodedata.east_asian_width(character) == "W" for character in name):
        width = width * 3 // 5
    if len(name) <= width:
        return name
    lines = textwrap.wrap(name, width)
    return "\n".join(lines) if len(lines) <= 2 else f"{name[: width - 1]}…\n{name[-width:]}"


def whiskers(table: pd.DataFrame, value: str = "value") -> list[Any] | None:
    """The distances to `low` and `high`, as `errorbar` wants them, if the table has any."""
    if "low" not in table or table["low"].isna().all():
        return None
    return [
        (table[value] - table["low"]).clip(lower=0),
        (table["high"] - table[value]).clip(lower=0),
    ]


def whisker(row: pd.Series, name: str) -> np.ndarray:
    """The same for one of the several estimates in a row."""
    return np.array([[row[name] - row[f"{name}_low"]], [row[f"{name}_high"] - row[name]]]).clip(0)
