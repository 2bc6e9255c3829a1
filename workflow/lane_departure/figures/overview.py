"""Draws the result at a glance, and how the rows were divided to get it."""

from typing import Any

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
    hide_frame,
    shorten,
    single_panel,
)
from lane_departure.stored.choice import chosen_model

# For each class from the top: its label, and the columns that count its right and wrong verdicts.
_OUTCOMES = ((1, "tp", "fn"), (0, "tn", "fp"))
_PART_COLOURS = {"train": FAINT, "validation": ORANGE, "test": BLUE}
_PUT_ASIDE_COLOUR = "white"
# PDFium gives the hatching the opacity of the edge, so the edge needs a colour though it is unseen.
_HATCHED: dict[str, Any] = {"hatch": "////", "edgecolor": "black", "linewidth": 0}


def overview(tables: Source, words: Words) -> Figure:
    """Return a bar for each class, divided into the chosen model's right and wrong test rows."""
    model = chosen_model(tables["models"])
    table = tables["confusion"]
    counts = table[(table["model"] == model) & (table["part"] == "test")].iloc[0]
    figure, axes = single_panel(1.75, WIDE)
    class_names = []
    for y, (label, right, wrong) in enumerate(_OUTCOMES):
        total = counts[right] + counts[wrong]
        right_share = counts[right] / total
        wrong_share = counts[wrong] / total
        axes.barh(y, right_share, height=0.4, color=BLUE)
        axes.barh(y, wrong_share, height=0.4, left=right_share, color=ORANGE, **_HATCHED)

        right_text = _outcome_text(right, counts[right], right_share, words)
        wrong_text = _outcome_text(wrong, counts[wrong], wrong_share, words)
        axes.text(0, y - 0.25, right_text, ha="left", va="bottom")
        axes.text(1, y - 0.25, wrong_text, ha="right", va="bottom")

        class_name = shorten(words(f"class.{label}"))
        class_names.append(class_name + "\n" + words("legend.rows", count=total))
    axes.set_yticks([0, 1], class_names)
    axes.set(xlim=(0, 1), ylim=(1.3, -0.6), xticks=[])
    axes.set_title(f"{words.model(model)} · {words('part.test')}")
    hide_frame(axes)
    return figure


def _outcome_text(outcome: str, count: int, share: float, words: Words) -> str:
    return words("legend.outcome", name=words(f"outcome.{outcome}"), count=count, share=share)


def folds(tables: Source, words: Words) -> Figure:
    """Return a diagram of the split: a bar for each round of validation, and one for the test.

    Each bar is divided into the same blocks: the folds, and then the test rows.
    """
    split = tables["split"]
    fold_sizes = split.groupby("fold").size().to_numpy()
    test_size = split["fold"].isna().sum()
    fold_count = len(fold_sizes)
    block_sizes = [*fold_sizes, test_size]
    # Three folds of 40 rows start at 0, 40 and 80, and the test rows at 120.
    block_starts = np.cumsum([0, *fold_sizes])

    figure, axes = single_panel(0.75 + 0.25 * (fold_count + 1), WIDE)
    # The first bar scores the first block, and so on. So the last bar scores the test rows.
    for scored_block in range(fold_count + 1):
        bars = axes.barh(
            scored_block,
            block_sizes,
            height=0.8,
            left=block_starts,
            color=_block_colours(scored_block, fold_count),
            edgecolor=MUTED,
            linewidth=0.5,
        )
        texts = [""] * len(bars)
        texts[scored_block] = f"{bars[scored_block].get_width():,.0f}"
        text_colour = "white" if scored_block == fold_count else INK
        axes.bar_label(bars, texts, label_type="center", size=8, color=text_colour)

    round_names = [words("legend.round", number=fold + 1) for fold in range(fold_count)]
    axes.set_yticks(range(fold_count + 1), [*round_names, words("legend.final")])
    row_count = block_starts[-1] + test_size
    axes.set(xlim=(0, 1.005 * row_count), ylim=(fold_count + 0.5, -0.5), xticks=[])
    _add_legend_of_parts(figure, words)
    hide_frame(axes)
    return figure


def _block_colours(scored_block: int, fold_count: int) -> list[str]:
    """Return the colour of each fold and then of the test rows, when one of them is scored."""
    colours = [_PART_COLOURS["train"]] * fold_count
    if scored_block == fold_count:
        return [*colours, _PART_COLOURS["test"]]
    colours[scored_block] = _PART_COLOURS["validation"]
    return [*colours, _PUT_ASIDE_COLOUR]


def _add_legend_of_parts(figure: Figure, words: Words) -> None:
    handles = [
        Patch(facecolor=colour, edgecolor=MUTED, label=words(f"part.{part}"))
        for part, colour in _PART_COLOURS.items()
    ]
    put_aside = Patch(facecolor=_PUT_ASIDE_COLOUR, edgecolor=MUTED, label=words("legend.put_aside"))
    figure.legend(handles=[*handles, put_aside], loc="outside upper center", ncols=4)
