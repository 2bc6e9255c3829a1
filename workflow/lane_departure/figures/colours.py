"""Puts a finished figure into grey, or into the colours of the user's own style."""

from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.collections import Collection
from matplotlib.colors import ListedColormap, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from lane_departure.core.arrays import Floats
from lane_departure.figures.style import PALETTE

# For each class of drawn object (an "artist", to matplotlib), the properties that hold a colour.
_COLOUR_PROPERTIES = {
    Line2D: ("markerfacecolor", "markeredgecolor", "color"),
    Patch: ("facecolor", "edgecolor"),
    Collection: ("facecolor", "edgecolor"),
    Text: ("color",),
}
_LUMA_WEIGHTS = [0.299, 0.587, 0.114]  # how bright red, green and blue look
_COLOUR_MAP_STEPS = 256
# The columns of an array of colours: red, green and blue, and then the opacity.
_RGB = slice(0, 3)
_ALPHA = 3


def to_grey(colours: Floats) -> Floats:
    """Return the greys that are as bright as `colours`, which has one RGBA colour in each row."""
    brightness = (colours[:, _RGB] @ _LUMA_WEIGHTS).clip(0, 1)
    return np.column_stack([brightness, brightness, brightness, colours[:, _ALPHA]])


def to_user_palette(colours: Floats) -> Floats:
    """Return `colours`, one RGBA colour in each row, with the user's palette in place of ours.

    The user's palette is `axes.prop_cycle` of the current style. Its first colour replaces our
    first, and so on. All other colours, and every opacity, stay.
    """
    colour_cycle = mpl.rcParams["axes.prop_cycle"].by_key()
    user_palette = to_rgba_array(colour_cycle.get("color", PALETTE))
    changed = colours.copy()
    for old, new in zip(to_rgba_array(PALETTE), user_palette, strict=False):
        is_old = np.isclose(colours[:, _RGB], old[_RGB]).all(axis=1)
        changed[is_old, _RGB] = new[_RGB]
    return changed


def recolour(figure: Figure, change: Callable[[Floats], Floats]) -> None:
    """Pass all colours of a figure through `change`, which takes and returns RGBA rows."""
    for artist in _all_artists(figure):
        uses_colour_map = isinstance(artist, Collection) and artist.get_array() is not None
        if uses_colour_map:
            colour_map = artist.get_cmap()
            colours = colour_map(np.linspace(0, 1, _COLOUR_MAP_STEPS))
            artist.set_cmap(ListedColormap(change(colours)))
        else:
            for name in _colour_properties(artist):
                _recolour_property(artist, name, change)


def _all_artists(figure: Figure) -> list[Any]:
    """Return everything that is drawn in a figure, once each."""
    artists: list[Any] = figure.findobj()
    # `findobj` misses the box around a text. A text without a box gives None.
    boxes = [artist.get_bbox_patch() for artist in artists if isinstance(artist, Text)]
    return [artist for artist in dict.fromkeys(artists + boxes) if artist]


def _colour_properties(artist: Any) -> list[str]:
    names: list[str] = []
    for artist_class, properties in _COLOUR_PROPERTIES.items():
        if isinstance(artist, artist_class):
            names += properties
    return names


def _recolour_property(artist: Any, name: str, change: Callable[[Floats], Floats]) -> None:
    """Change one property, such as "edgecolor", unless it has no visible colour."""
    getter = getattr(artist, f"get_{name}")
    colours = to_rgba_array(getter())
    if not len(colours) or not colours[:, _ALPHA].any():
        return
    changed = change(colours)
    # A collection has a colour for each of its members. Any other artist has just one.
    value = changed if isinstance(artist, Collection) else tuple(changed[0])
    artist.set(**{name: value})
