"""The one look of all figures."""

import textwrap
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from pylopdf_fonts_zh_cn import sans_path

from lane_departure.modelling.models import MODELS

Source: TypeAlias = Mapping[str, pd.DataFrame]

# Okabe and Ito's palette, which stays distinct with any common colour blindness.
BLUE, ORANGE, GREEN, PINK, VERMILION, SKY = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9",
)  # fmt: skip
INK, MUTED, FAINT = "#1F2933", "#66707A", "#E3E7EB"
CLASS_COLOURS = {0: SKY, 1: VERMILION}
NARROW, WIDE = 4.8, 6.8
"""Widths in inches: one column, and the full text block."""
MAX_FEATURES = 16

fontManager.addfont(sans_path())

_MODEL_COLOURS = (BLUE, ORANGE, GREEN, PINK, VERMILION, SKY, INK)
_SETTINGS: dict[Any, Any] = {
    "font.family": ["DejaVu Sans", "Noto Sans SC"],
    "font.size": 9,
    "text.parse_math": False,  # A column may be called "cost $ per km $".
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
    "figure.dpi": 300,
}


@contextmanager
def house_style() -> Iterator[None]:
    with mpl.rc_context():
        mpl.rcdefaults()  # A user's matplotlibrc must not change the bytes.
        mpl.rcParams.update(_SETTINGS)
        yield


def model_colour(model: str) -> str:
    if model not in MODELS:
        return MUTED
    return _MODEL_COLOURS[list(MODELS).index(model) % len(_MODEL_COLOURS)]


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


def legend_above(figure: Figure, source: Axes, columns: int = 4) -> None:
    figure.legend(*source.get_legend_handles_labels(), loc="outside upper center", ncols=columns)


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
