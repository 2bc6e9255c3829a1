"""The judgements that the report states, made here so that they stand in a table."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from lane_departure.stored.choice import chosen_model

# A smaller change in AUC is not worth a reader's effort, whatever its significance.
NOTABLE_AUC = 0.005
# An interval that allows a larger loss than this confirms nothing.
_TELLING_AUC = 0.02


def judge_models(tables: Mapping[str, pd.DataFrame]) -> Iterator[tuple[str, str, str]]:
    """Each question, what it is about, and the answer."""
    model = chosen_model(tables["models"])
    for other, answer in _standing(tables["comparisons"], model).items():
        yield "standing", other, answer
    metrics = tables["metrics"].set_index(["model", "metric", "part"])
    # Without signal, a ranking of features or a trend in a curve is a ranking of noise.
    has_signal = metrics["low"][model, "auc", "validation"] > 0.5
    yield "signal", model, "found" if has_signal else "none"
    if has_signal:
        yield "learning", model, _trend(tables["learning_curve"], model)
        importance = tables["importance"].head(3)
        for feature in importance["feature"][importance["mean"] >= importance["mean"].max() / 3]:
            yield "importance", feature, "leading"
        test = next(tables["subset_choice"].query("part == 'test'").itertuples())
        if not test.at_chance:
            yield "subset", str(test.features), _subset(test, len(tables["importance"]))


def learning_span(curve: pd.DataFrame, model: str) -> tuple[Any, Any]:
    """The validation AUC at about half of the largest size, and at the largest."""
    is_validation_auc = (
        (curve["model"] == model) & (curve["metric"] == "auc") & (curve["part"] == "validation")
    )
    held: list[Any] = list(curve[is_validation_auc].itertuples())
    return min(held[:-1] or held, key=lambda row: abs(row.size - held[-1].size / 2)), held[-1]


def _trend(curve: pd.DataFrame, model: str) -> str:
    middle, last = learning_span(curve, model)
    gain = last.value - middle.value
    # Half the range over five folds is about two and a half standard errors of their mean.
    clear = gain > (last.high - last.low) / 2 and last.value < 1 - NOTABLE_AUC
    return "flat" if gain <= NOTABLE_AUC else "rising" if clear else "unclear"


def _standing(comparisons: pd.DataFrame, model: str) -> dict[str, str]:
    """The chosen model against each other one, on the test rows."""
    wins: dict[str, set[bool]] = defaultdict(set)
    pairs = comparisons[["model", "against", "difference", "distinct"]].to_numpy()
    for first, second, difference, distinct in pairs:
        if model in (first, second):
            won = {(difference > 0) == (first == model)} if distinct else set()
            wins[second if first == model else first] |= won
    answers = {(): "alike", (True,): "better", (False,): "worse", (False, True): "mixed"}
    return {other: answers[tuple(sorted(won))] for other, won in wins.items()}


def _subset(test: Any, feature_count: int) -> str:
    if test.size == feature_count:
        return "keep_all" if test.search == "exhaustive" else "keep_all_tried"
    if test.high < 0:
        return "subset_worse"
    return "subset_holds" if test.low >= -_TELLING_AUC else "subset_open"
