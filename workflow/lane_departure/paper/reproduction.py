"""Runs the paper's method and the sound one on the same rows, and judges each claim."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.core.estimates import Estimate
from lane_departure.core.rows import Rows
from lane_departure.modelling.pipelines import Recipe
from lane_departure.paper.all_rows import AllRows
from lane_departure.paper.claims import Claim, judge
from lane_departure.paper.corrected import corrected_estimates
from lane_departure.paper.holdout import SVM_ROWS, holdouts
from lane_departure.paper.quantities import on_all_rows, on_holdout, on_learning_curves
from lane_departure.paper.settings import PaperSettings, require_six_features
from lane_departure.paper.tables import paper_tables
from lane_departure.paper.theory import without_data

PAPER_ROWS = 200
# Above this many rows there are fewer splits, down to 20: each takes longer, and they differ less.
_ALL_SPLITS_UP_TO = 2000


def study(
    rows: Rows,
    main: Mapping[str, pd.DataFrame],
    recipes: dict[str, Recipe],
    claims: list[Claim],
    settings: PaperSettings,
    seed: int,
    bins: int,
) -> Tables:
    """`main` holds the tables of the sound run."""
    rows = replace(rows.numeric, kinds=None, kind_names=())  # The paper knows two classes.
    require_six_features(rows.names)
    medians = main["zscore"].set_index("feature")["median"][rows.names].fillna(0).to_numpy()
    filled = replace(rows, values=np.where(np.isnan(rows.values), medians, rows.values))
    values = filled.values
    labels = filled.labels
    count = int(np.clip(settings.splits * _ALL_SPLITS_UP_TO // len(rows), 20, settings.splits))

    on_all = AllRows.compute(values, labels)
    splits = holdouts(values, labels, settings, range(seed, seed + count))
    theory, true_theory = without_data()
    by_paper = {
        name: np.array([value]) for name, value in (theory | on_all_rows(values, on_all)).items()
    }
    by_paper |= {
        str(name): column.to_numpy()
        for name, column in pd.DataFrame(map(on_holdout, splits)).items()
    }
    by_paper |= on_learning_curves(values, labels, seed)
    sound = corrected_estimates(rows, main, recipes, seed, bins, resamples=max(count, 60))
    sound |= {name: Estimate(value) for name, value in true_theory.items()}

    dataset = main["dataset"].assign(
        method="paper",
        seed=seed,
        kernel=settings.kernel,
        k=settings.k,
        splits=count,
        svm_rows=min(SVM_ROWS, int((~splits[0].is_test).sum())),
        test_rows=len(splits[0].labels),
        paper_rows=PAPER_ROWS,
        feature_count=len(rows.names),
        categories=main["dataset"]["feature_count"] - len(rows.names),
        filled_cells=int(np.isnan(rows.values).sum()),
    )
    return paper_tables(filled, on_all, splits[0], seed) | {
        "dataset": dataset,
        "claims": judge(claims, by_paper, sound, set(theory), bool(dataset["synthetic"].iloc[0])),
    }
