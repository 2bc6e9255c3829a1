"""Which features can go.

Logistic regression, being fast, finds the best subset of each size. The chosen model then decides
how small a subset it can bear, so that a feature which only it can use is not thrown away.
"""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.linear_model import LogisticRegression

from lane_departure.analysis.comparisons import paired_difference
from lane_departure.analysis.importance import leading_columns
from lane_departure.core.arrays import Scores, Tables
from lane_departure.core.contracts import JOINER
from lane_departure.core.metrics import auc
from lane_departure.core.progress import progress
from lane_departure.core.resampling import Bootstrap
from lane_departure.core.rows import Rows
from lane_departure.modelling.pipelines import Recipe, preparation, prepared_columns, raw_scores

EXHAUSTIVE_UP_TO = 8
FORWARD_CANDIDATES = 24
FORWARD_STEPS = 10
SEARCH_ROWS = 8_000

Subset = tuple[int, ...]


class _Scorer:
    """Out-of-fold AUC of logistic regression. Scaling is by column, so one serves all subsets."""

    def __init__(self, rows: Rows) -> None:
        self._labels = rows.labels
        self._folds = []
        for others, held in rows.by_fold():
            with np.errstate(invalid="ignore"):
                prepare = preparation(rows).fit(others.values)
            sources, _ = prepared_columns(prepare, rows)
            self._folds.append((held, prepare.transform(rows.values), sources))

    def __call__(self, subset: Subset) -> float:
        scores = np.empty(len(self._labels))
        for held, z, sources in self._folds:
            z = z[:, np.flatnonzero(np.isin(sources, subset))]
            with config_context(skip_parameter_validation=True, assume_finite=True):
                fit = LogisticRegression(max_iter=1000).fit(z[~held], self._labels[~held])
            scores[held] = z[held] @ fit.coef_[0] + fit.intercept_[0]
        return auc(self._labels, scores)


def search(rows: Rows, information: pd.DataFrame) -> dict[Subset, float]:
    score, everything = _Scorer(rows), tuple(range(len(rows.names)))
    if len(everything) <= EXHAUSTIVE_UP_TO:
        every = [s for size in everything for s in combinations(everything, size + 1)]
        return {subset: score(subset) for subset in progress(every)}
    found: dict[Subset, float] = {}
    candidates = set(leading_columns(information, FORWARD_CANDIDATES))
    best: Subset = ()
    for _ in progress(range(min(FORWARD_STEPS, len(everything) - 1))):
        grown = {
            s: score(s) for s in (tuple(sorted({*best, c})) for c in sorted(candidates - {*best}))
        }
        best = max(grown, key=grown.__getitem__)
        found |= grown
    return found | {everything: score(everything)}


def subset_tables(recipe: Recipe, rows: Rows, information: pd.DataFrame) -> Tables:
    training, test = rows.training, rows.test
    sample = training.sample(SEARCH_ROWS, recipe.seed, favour_rare=True)
    found = search(sample, information)
    subsets = list(found)
    table = pd.DataFrame(
        {
            "features": [JOINER.join(rows.names[i] for i in subset) for subset in subsets],
            "size": [len(subset) for subset in subsets],
            "auc": list(found.values()),
        }
    )
    everything = list(range(len(rows.names)))
    full = recipe.out_of_fold(sample)
    against_all, trials = _against(recipe, sample, full, "validation"), []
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
    choice = pd.DataFrame(trials)
    return {
        "subsets": table.assign(recommended=table.index == index),
        "subset_choice": choice.assign(
            search="exhaustive" if len(everything) <= EXHAUSTIVE_UP_TO else "forward"
        ),
    }


def _against(
    recipe: Recipe, rows: Rows, full: Scores, part: str
) -> Callable[[list[int], Scores], dict[str, Any]]:
    """Compares the scores of a subset with these, which come from all features."""
    bootstrap = Bootstrap(rows.labels, rows.groups, recipe.seed)
    reference, resampled = auc(rows.labels, full), bootstrap.ranking(full)["auc"]

    def compare(kept: list[int], scores: Scores) -> dict[str, Any]:
        value, differences = auc(rows.labels, scores), bootstrap.ranking(scores)["auc"] - resampled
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
