"""The result at a glance, and how the rows were divided to get it."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from lane_departure.core.wording.words import Words
from lane_departure.figures.style import (
    BLUE,
    FAINT,
    INK,
    MUTED,
    ORANGE,
    WIDE,
    Source,
    canvas,
    short,
)
from lane_departure.stored.choice import chosen_model


def overview(tables: Source, words: Words) -> Figure:
    model = chosen_model(tables["models"])
    table = tables["confusion"]
    row = table[(table["model"] == model) & (table["part"] == "test")].iloc[0]
    figure, axes = canvas(1.75, WIDE)
    names = []
    for place, (label, right, wrong) in enumerate(((1, "tp", "fn"), (0, "tn", "fp"))):
        total = row[right] + row[wrong]
        axes.barh(place, row[right] / total, 0.4, color=BLUE)
        axes.barh(place, row[wrong] / total, 0.4, row[right] / total, color=ORANGE, hatch="////")
        for cell, at, side in ((right, 0, "left"), (wrong, 1, "right")):
            text = words(
                "legend.outcome",
                name=words(f"outcome.{cell}"),
                count=row[cell],
                share=row[cell] / total,
            )
            axes.text(at, place - 0.25, text, ha=side, va="bottom")
        names.append(short(words(f"class.{label}")) + "\n" + words("legend.rows", count=total))
    axes.set_yticks([0, 1], names)
    axes.set(xlim=(0, 1), ylim=(1.3, -0.6), xticks=[])
    axes.set_title(f"{words.model(model)} · {words('part.test')}")
    _bare(figure)
    return figure


def folds(tables: Source, words: Words) -> Figure:
    sizes = tables["split"].groupby("fold").size().to_numpy()
    tested = tables["split"]["fold"].isna().sum()
    starts = np.cumsum([0, *sizes])
    count = len(sizes)
    figure, axes = canvas(0.75 + 0.25 * (count + 1), WIDE)
    fills = {"train": FAINT, "validation": ORANGE, "test": BLUE}
    for place in range(count + 1):
        parts = ["validation" if fold == place else "train" for fold in range(count)]
        colours = [*map(fills.get, parts), BLUE if place == count else "white"]
        bars = axes.barh(
            place, [*sizes, tested], 0.8, starts, color=colours, edgecolor=MUTED, linewidth=0.5
        )
        scored = [f"{bar.get_width():,.0f}" if at == place else "" for at, bar in enumerate(bars)]
        axes.bar_label(
            bars, scored, label_type="center", size=8, color="white" if place == count else INK
        )
    rounds = [words("legend.round", number=number + 1) for number in range(count)]
    axes.set_yticks(range(count + 1), [*rounds, words("legend.final")])
    axes.set(xlim=(0, 1.005 * (starts[-1] + tested)), ylim=(count + 0.5, -0.5), xticks=[])
    keys = [
        Patch(facecolor=fill, edgecolor=MUTED, label=words(f"part.{part}"))
        for part, fill in fills.items()
    ]
    keys.append(Patch(facecolor="white", edgecolor=MUTED, label=words("legend.put_aside")))
    figure.legend(handles=keys, loc="outside upper center", ncols=4)
    _bare(figure)
    return figure


def _bare(figure: Figure) -> None:
    figure.axes[0].grid(visible=False)
    figure.axes[0].tick_params(length=0)
    figure.axes[0].spines[:].set_visible(False)
