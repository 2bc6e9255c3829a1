"""Which features can go.

A screen finds the best subset of each size: logistic regression, being fast, if it scores nearly as
well as the chosen model, and else that model itself. The chosen model then decides how small a
subset it can bear.
"""

from collections.abc import Callable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.linear_model import LogisticRegression

from lane_departure.analysis.importance import leading_columns
from lane_departure.analysis.model_comparisons import paired_difference
from lane_departure.core.arrays import Scores, Tables
from lane_departure.core.contracts import JOINER
from lane_departure.core.intervals import auc_interval
from lane_departure.core.metrics import auc
from lane_departure.core.progress import progress
from lane_departure.core.resampling import Bootstrap
from lane_departure.core.rows import Rows
from lane_departure.modelling.pipelines import (
    Recipe,
    log_odds,
    preparation,
    prepared_columns,
    raw_scores,
)

SEARCH_ROWS = 8_000
NEARLY_AS_WELL = 0.02  # in AUC


class Effort(NamedTuple):
    exhaustive_up_to: int
    forward_candidates: int
    forward_steps: int
    rows: int


_BY_LOGISTIC = Effort(8, 24, 10, SEARCH_ROWS)
_BY_CHOSEN = Effort(6, 12, 6, 1000)
Subset = tuple[int, ...]


class _Scorer:
    """Out-of-fold AUC of logistic regression. Scaling is by column, so one serves all subsets."""

    def __init__(self, rows: Rows) -> None:
        self._labels = rows.labels
        self._targets = rows.targets
        self._folds = []
        for others, held in rows.by_fold():
            with np.errstate(invalid="ignore"):
                prepare = preparation(rows.is_category).fit(others.values)
            sources, _ = prepared_columns(prepare, rows)
            self._folds.append((held, prepare.transform(rows.values), sources))

    def __call__(self, subset: Subset) -> float:
        scores = np.empty(len(self._labels))
        for held, z, sources in self._folds:
            z = z[:, np.flatnonzero(np.isin(sources, subset))]
            with config_context(skip_parameter_validation=True, assume_finite=True):
                fit = LogisticRegression(max_iter=1000).fit(z[~held], self._targets[~held])
            margins = z[held] @ fit.coef_.T + fit.intercept_
            scores[held] = log_odds(margins) if margins.shape[1] > 1 else margins[:, 0]
        return auc(self._labels, scores)


def search(
    score: Callable[[Subset], float], information: pd.DataFrame, effort: Effort
) -> dict[Subset, float]:
    everything = tuple(range(len(information)))
    if len(everything) <= effort.exhaustive_up_to:
        every = [s for size in everything for s in combinations(everything, size + 1)]
        return {subset: score(subset) for subset in progress(every)}
    found: dict[Subset, float] = {}
    candidates = set(leading_columns(information, effort.forward_candidates))
    best: Subset = ()
    for _ in progress(range(min(effort.forward_steps, len(everything) - 1))):
        grown = {
            s: score(s) for s in (tuple(sorted({*best, c})) for c in sorted(candidates - {*best}))
        }
        best = max(grown, key=grown.__getitem__)
        found |= grown
    return found | {everything: score(everything)}


def subset_tables(recipe: Recipe, rows: Rows, information: pd.DataFrame) -> Tables:
    training = rows.training
    test = rows.test
    sample = training.sample(SEARCH_ROWS, recipe.seed, favour_rare=True)
    everything = list(range(len(rows.names)))
    full = recipe.out_of_fold(sample)
    screen, effort, score = _screen(recipe, sample, auc(sample.labels, full))
    found = search(score, information, effort)
    subsets = list(found)
    table = pd.DataFrame(
        {
            "features": [JOINER.join(rows.names[i] for i in subset) for subset in subsets],
            "size": [len(subset) for subset in subsets],
            "auc": list(found.values()),
        }
    )
    against_all = _against(recipe, sample, full, "validation")
    trials = []
    for index in table.groupby("size")["auc"].idxmax():
        kept = list(subsets[index])
        scores = recipe.out_of_fold(sample.with_features(kept))
        trials.append(against_all(kept, scores))
        if trials[-1]["high"] >= 0:
            break
    of_kept, of_all = [
        raw_scores(recipe.fit(training.with_features(columns)), test.values[:, columns])
        for columns in (kept, everything)
    ]
    trials.append(_against(recipe, test, of_all, "test")(kept, of_kept))
    # The best of many subsets of pure noise looks good, so all features together must beat chance.
    screened = sample.sample(effort.rows, recipe.seed, favour_rare=True).labels
    positives = int(screened.sum())
    at_chance = (
        auc_interval(found[tuple(everything)], positives, len(screened) - positives).low <= 0.5
    )
    search_kind = "exhaustive" if len(everything) <= effort.exhaustive_up_to else "forward"
    return {
        "subsets": table.assign(recommended=(table.index == index) & (not at_chance)),
        "subset_choice": pd.DataFrame(trials).assign(
            search=search_kind, screen=screen, at_chance=at_chance
        ),
    }


def _screen(
    recipe: Recipe, sample: Rows, chosen_auc: float
) -> tuple[str, Effort, Callable[[Subset], float]]:
    """A straight line cannot see that a feature matters on both sides, as the offset does."""
    by_logistic = _Scorer(sample)
    if (
        by_logistic(tuple(range(len(sample.names)))) >= chosen_auc - NEARLY_AS_WELL
        or recipe.model == "logistic"
    ):
        return "logistic", _BY_LOGISTIC, by_logistic
    rows = sample.sample(_BY_CHOSEN.rows, recipe.seed, favour_rare=True)

    def by_chosen(subset: Subset) -> float:
        return auc(rows.labels, recipe.out_of_fold(rows.with_features(list(subset))))

    return recipe.model, _BY_CHOSEN, by_chosen


def _against(
    recipe: Recipe, rows: Rows, full: Scores, part: str
) -> Callable[[list[int], Scores], dict[str, Any]]:
    """Compares the scores of a subset with these, which come from all features."""
    bootstrap = Bootstrap(rows.labels, rows.groups, recipe.seed)
    reference = auc(rows.labels, full)
    resampled = bootstrap.ranking(full)["auc"]

    def compare(kept: list[int], scores: Scores) -> dict[str, Any]:
        value = auc(rows.labels, scores)
        differences = bootstrap.ranking(scores)["auc"] - resampled
        return {
            "features": JOINER.join(rows.names[i] for i in kept),
            "size": len(kept),
            "model": recipe.model,
            "part": part,
            "rows": len(rows),
            "auc": value,
            "auc_all": reference,
        } | paired_difference(bootstrap, value - reference, differences)

    return compare
