"""Draws the top of the decision tree, from left to right so that long names fit."""

from collections.abc import Iterator
from itertools import count
from math import isnan
from typing import Any, TypeAlias

from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import CLASS_COLOURS, MUTED, WIDE, Source, shorten, single_panel

DEPTH_SHOWN = 3
_ROOT = 0

_Node: TypeAlias = dict[Any, Any]
"""A row of the table `tree_nodes`. `yes` and `no` hold its children's numbers."""


def decision_tree(tables: Source, words: Words) -> Figure:
    """Return a diagram of the tree's first levels, with a box for each node.

    A node's x is its depth. The nodes at which the diagram ends lie at y = 0, 1, 2 and so on from
    the top, and every other node lies midway between its two children.
    """
    shown = tables["tree_nodes"].query(f"depth <= {DEPTH_SHOWN}")
    nodes = shown.set_index("node").to_dict("index")
    end_count = sum(1 for node in nodes.values() if node["yes"] not in nodes)
    figure, axes = single_panel(0.5 + 0.55 * max(end_count, 2), WIDE)
    _draw_subtree(axes, nodes, _ROOT, count(), words)
    deepest = max(node["depth"] for node in nodes.values())
    axes.set(xlim=(-0.55, deepest + 0.5), ylim=(end_count - 0.5, -0.5))
    axes.set_axis_off()
    return figure


def _draw_subtree(
    axes: Axes, nodes: dict[Any, _Node], number: int, free_ys: Iterator[int], words: Words
) -> float:
    """Draw the node `number` and those below it in `nodes`, and return the node's y.

    Each node at which the diagram ends takes the next y from `free_ys`.
    """
    node = nodes[number]
    lines = [words("tree.node", rows=node["rows"], share=node["share"])]
    if node["yes"] in nodes:
        yes_y = _draw_subtree(axes, nodes, node["yes"], free_ys, words)
        no_y = _draw_subtree(axes, nodes, node["no"], free_ys, words)
        y = (yes_y + no_y) / 2
        _draw_edge(axes, node["depth"], y, yes_y, "yes", words)
        _draw_edge(axes, node["depth"], y, no_y, "no", words)
        lines.insert(0, _question(node, words))
    else:
        y = next(free_ys)
        has_hidden_children = node["yes"] >= 0
        if has_hidden_children:
            lines.append(words("tree.goes_on"))
    _draw_box(axes, node, y, "\n".join(lines))
    return y


def _draw_edge(axes: Axes, x: int, y: float, child_y: float, answer: str, words: Words) -> None:
    """Draw the line from the node at (x, y) to a child, and write the `answer` that leads there."""
    axes.plot([x, x, x + 1], [y, child_y, child_y], color=MUTED, linewidth=0.8, zorder=1)
    axes.text(
        x + 0.42,
        child_y,
        words(f"tree.{answer}"),
        size=7,
        color=MUTED,
        ha="center",
        va="bottom" if answer == "yes" else "top",
    )


def _question(node: _Node, words: Words) -> str:
    """Return what a node asks of a row, such as "speed ≤ 20" or "weather ≠ rain"."""
    feature = shorten(node["feature"], 18)
    if isnan(node["at_most"]):
        category = shorten(node["category"] or words("input.empty_category"), 14)
        return f"{feature} ≠ {category}"
    return f"{feature} ≤ {node['at_most']:.4g}"


def _draw_box(axes: Axes, node: _Node, y: float, text: str) -> None:
    """Write `text` in a box that is tinted by the node's share of departures."""
    safe_colour, departure_colour = CLASS_COLOURS.values()
    shading = LinearSegmentedColormap.from_list("", [safe_colour, "white", departure_colour])
    # Only the pale middle of the scale is used, so that the text stays legible.
    fill = shading(0.5 + 0.55 * (node["share"] - 0.5))
    box = {"boxstyle": "round,pad=0.35", "facecolor": fill, "edgecolor": MUTED, "linewidth": 0.6}
    axes.text(node["depth"], y, text, ha="center", va="center", size=7, bbox=box)
