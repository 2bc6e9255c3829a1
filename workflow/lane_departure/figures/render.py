"""Draws figures and saves them, with the same bytes on every run."""

import io
import math
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

from lane_departure.core.presentation import Presentation
from lane_departure.core.wording.words import Words, caption_of
from lane_departure.figures.colours import recolour, to_cycle, to_grey
from lane_departure.figures.naming import Named, about, words_for
from lane_departure.figures.raster import png_of
from lane_departure.figures.style import MUTED, Source, house_style


def draw(module: str, name: str, tables: Source, words: Words) -> Figure:
    figure: Figure = getattr(import_module(f"lane_departure.{module}"), name)(tables, words)
    # A figure travels without its report, so it carries its own caveats.
    dataset = about(tables)
    caveats = {"stamp.synthetic": dataset["synthetic"], "stamp.paper": dataset["method"] == "paper"}
    stamp = " · ".join(words(key) for key, applies in caveats.items() if applies)
    strip = 0.16 / figure.get_figheight() if stamp else 0
    # Laid out once here. With an engine attached, every save would draw the figure twice.
    FigureCanvasAgg(figure)
    ConstrainedLayoutEngine(rect=(0, strip, 1, 1 - strip)).execute(figure)
    figure.set_layout_engine(None)
    # The solver's last digits vary from run to run. The odd offset keeps round values off a tie.
    for axes in figure.axes:
        bounds = axes.get_position(original=True).bounds
        axes.set_position(Bbox.from_bounds(*(round(value + math.pi * 1e-8, 6) for value in bounds)))
    for label in figure.texts:  # The layout leaves a shared x label at the very bottom.
        if (height := label.get_position()[1]) < strip:
            label.set_y(height + strip)
    figure.text(0.99, 0.25 * strip, stamp, ha="right", va="bottom", size=7, color=MUTED)
    return figure


def styled_figure(module: str, name: str, tables: Source, presentation: Presentation) -> Figure:
    tables = Named(tables, presentation.names)
    with house_style(presentation.figure_style):
        figure = draw(module, name, tables, words_for(tables, presentation))
        if presentation.figure_style != "colour":
            recolour(figure, to_grey if presentation.figure_style == "grey" else to_cycle)
    return figure


def draw_to_files(
    module: str, name: str, tables: Source, presentation: Presentation, outputs: list[Path]
) -> None:
    figure = styled_figure(module, name, tables, presentation)
    named = Named(tables, presentation.names)
    caption = caption_of(name, words_for(named, presentation), about(named)["method"] == "paper")
    with house_style(presentation.figure_style):
        pdf = cache(lambda: _saved(figure, "pdf"))
        formats: dict[str, Callable[[], bytes]] = {
            ".rst": caption.encode,
            ".pdf": pdf,
            ".png": lambda: png_of(pdf()),
            ".svg": lambda: _saved(figure, "svg"),
        }
        for path in outputs:
            path.write_bytes(formats[path.suffix]())


def _saved(figure: Figure, kind: str) -> bytes:
    """By way of memory, since matplotlib hides a full disk behind an error of its own."""
    stream = io.BytesIO()
    undated = {"CreationDate" if kind == "pdf" else "Date": None}
    figure.savefig(stream, format=kind, metadata=undated)
    return stream.getvalue()
