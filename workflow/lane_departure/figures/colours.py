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

_COLOURED = {
    Line2D: ("markerfacecolor", "markeredgecolor", "color"),
    Patch: ("facecolor", "edgecolor"),
    Collection: ("facecolor", "edgecolor"),
    Text: ("color",),
}


def to_grey(colours: Floats) -> Floats:
    light = colours[:, :3] @ [0.299, 0.587, 0.114]
    return np.column_stack([*[light.clip(0, 1)] * 3, colours[:, 3]])


def to_cycle(colours: Floats) -> Floats:
    """The palette's colours become those of `axes.prop_cycle`, in order."""
    theirs = to_rgba_array(mpl.rcParams["axes.prop_cycle"].by_key().get("color", PALETTE))
    changed = colours.copy()
    for old, new in zip(to_rgba_array(PALETTE), theirs, strict=False):
        changed[np.isclose(colours[:, :3], old[:3]).all(axis=1), :3] = new[:3]
    return changed


def recolour(figure: Figure, change: Callable[[Floats], Floats]) -> None:
    artists: list[Any] = figure.findobj()
    artists += [artist.get_bbox_patch() for artist in artists if isinstance(artist, Text)]
    for artist in filter(None, dict.fromkeys(artists)):
        if isinstance(artist, Collection) and artist.get_array() is not None:
            artist.set_cmap(ListedColormap(change(artist.get_cmap()(np.linspace(0, 1, 256)))))
            continue
        for name in (
            n
            for kind, properties in _COLOURED.items()
            if isinstance(artist, kind)
            for n in properties
        ):
            if (
                len(colours := to_rgba_array(getattr(artist, f"get_{name}")()))
                and colours[:, 3].any()
            ):
                new = change(colours)
                artist.set(**{name: new if isinstance(artist, Collection) else tuple(new[0])})
