"""The top of the decision tree, left to right so that long names fit."""

from itertools import count
from math import isnan

from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import CLASS_COLOURS, MUTED, WIDE, Source, canvas, short

DEPTH_SHOWN = 3


def decision_tree(tables: Source, words: Words) -> Figure:
    nodes = tables["tree_nodes"].query(f"depth <= {DEPTH_SHOWN}").set_index("node").to_dict("index")
    branches = {n: row for n, row in nodes.items() if row["yes"] in nodes}
    leaves = len(nodes) - len(branches)
    figure, axes = canvas(0.5 + 0.55 * max(leaves, 2), WIDE)
    shading = LinearSegmentedColormap.from_list("", [CLASS_COLOURS[0], "white", CLASS_COLOURS[1]])
    slots = count()

    def place(node: int) -> float:
        row = nodes[node]
        lines = [words("tree.node", rows=row["rows"], share=row["share"])]
        if node in branches:
            ends = {answer: place(row[answer]) for answer in ("yes", "no")}
            height = sum(ends.values()) / 2
            for answer, end in ends.items():
                axes.plot(
                    [row["depth"], row["depth"], row["depth"] + 1],
                    [height, end, end],
                    color=MUTED,
                    linewidth=0.8,
                    zorder=1,
                )
                axes.text(
                    row["depth"] + 0.42,
                    end,
                    words(f"tree.{answer}"),
                    size=7,
                    color=MUTED,
                    ha="center",
                    va="bottom" if answer == "yes" else "top",
                )
            category = short(row["category"] or words("input.empty_category"), 14)
            test = f"≠ {category}" if isnan(row["at_most"]) else f"≤ {row['at_most']:.4g}"
            lines.insert(0, f"{short(row['feature'], 18)} {test}")
        else:
            height = next(slots)
            if row["yes"] >= 0:
                lines.append(words("tree.goes_on"))
        fill = shading(0.5 + 0.55 * (row["share"] - 0.5))
        box = {
            "boxstyle": "round,pad=0.35",
            "facecolor": fill,
            "edgecolor": MUTED,
            "linewidth": 0.6,
        }
        axes.text(
            row["depth"], height, "\n".join(lines), ha="center", va="center", size=7, bbox=box
        )
        return height

    place(0)
    deepest = max(row["depth"] for row in nodes.values())
    axes.set(xlim=(-0.55, deepest + 0.5), ylim=(leaves - 0.5, -0.5))
    axes.set_axis_off()
    return figure
