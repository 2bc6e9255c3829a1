"""Runs the paper's method and the sound one on the same rows, and judges each claim."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Tables
from lane_departure.core.estimates import Estimate
from lane_departure.core.rows import Rows
from lane_departure.modelling.pipelines import Recipe
from lane_departure.paper.all_rows import AllRows
from lane_departure.paper.claims import Claim, judge
from lane_departure.paper.corrected import corrected_estimates
from lane_departure.paper.holdout import SVM_ROWS, Holdout, holdouts
from lane_departure.paper.quantities import on_all_rows, on_holdout, on_learning_curves
from lane_departure.paper.settings import PaperSettings, require_six_features
from lane_departure.paper.tables import paper_tables
from lane_departure.paper.theory import without_data

PAPER_ROWS = 200  # in the paper's own table
# Above this many rows there are fewer splits: each takes longer, and they differ less.
_ALL_SPLITS_UP_TO = 2000
_MIN_SPLITS = 20
_MIN_RESAMPLES = 60


def reproduce_paper(
    rows: Rows,
    sound_tables: Mapping[str, pd.DataFrame],
    recipes: dict[str, Recipe],
    claims: list[Claim],
    settings: PaperSettings,
    seed: int,
    bins: int,
) -> Tables:
    """Return the tables of the paper's method, with the verdicts in the table `claims`.

    Raise `InputError` unless there are six numeric features.

    Args:
        rows: The training and test rows of the sound run.
        sound_tables: The tables of the sound run, by name.
        recipes: The tuned recipe of each model that the sound run trained.
        claims: The claims to judge.
        settings: The choices on which the paper is silent.
        seed: The seed of the split that is shown. The other splits count up from it.
        bins: The number of bins for the sound method's mutual information.
    """
    # The paper knows only numbers, and only two classes.
    numeric = replace(rows.numeric, kinds=None, kind_names=())
    require_six_features(numeric.names)
    filled = _fill_gaps(numeric, sound_tables["zscore"])
    split_count = _split_count(len(numeric), settings)

    all_rows = AllRows.compute(filled.values, filled.labels)
    splits = holdouts(filled.values, filled.labels, settings, range(seed, seed + split_count))
    shown_split = splits[0]
    paper_theory, sound_theory = without_data()
    by_paper = {name: np.array([value]) for name, value in paper_theory.items()}
    by_paper |= _measure_as_paper(filled, all_rows, splits, seed)

    resamples = max(split_count, _MIN_RESAMPLES)
    sound = corrected_estimates(numeric, sound_tables, recipes, seed, bins, resamples)
    sound |= {name: Estimate(value) for name, value in sound_theory.items()}

    dataset = _dataset_table(sound_tables["dataset"], numeric, splits, settings, seed)
    synthetic = bool(dataset["synthetic"].iloc[0])
    tables = paper_tables(filled, all_rows, shown_split, seed)
    verdicts = judge(claims, by_paper, sound, needs_no_table=set(paper_theory), synthetic=synthetic)
    return tables | {"dataset": dataset, "claims": verdicts}


def _fill_gaps(rows: Rows, zscore: pd.DataFrame) -> Rows:
    """Return the rows with each missing value replaced by the training rows' median, or by 0."""
    medians = zscore.set_index("feature")["median"]
    fill_values = medians[rows.names].fillna(0).to_numpy()
    return replace(rows, values=np.where(np.isnan(rows.values), fill_values, rows.values))


def _split_count(row_count: int, settings: PaperSettings) -> int:
    """Return how many splits are tried: by default 200 up to 2,000 rows, and 100 at 4,000."""
    affordable = settings.splits * _ALL_SPLITS_UP_TO // row_count
    return int(np.clip(affordable, _MIN_SPLITS, settings.splits))


def _measure_as_paper(
    rows: Rows, all_rows: AllRows, splits: list[Holdout], seed: int
) -> dict[str, Floats]:
    """Return the quantities of the table: each has one value, or one for each split or draw."""
    single_values = on_all_rows(rows.values, all_rows)
    quantities = {name: np.array([value]) for name, value in single_values.items()}
    by_split = pd.DataFrame(on_holdout(split) for split in splits)
    quantities |= {str(name): column.to_numpy() for name, column in by_split.items()}
    return quantities | on_learning_curves(rows.values, rows.labels, seed)


def _dataset_table(
    sound_dataset: pd.DataFrame,
    rows: Rows,
    splits: list[Holdout],
    settings: PaperSettings,
    seed: int,
) -> pd.DataFrame:
    """Return the sound run's table `dataset`, with how the paper's method was run on `rows`."""
    shown_split = splits[0]
    training_rows = int((~shown_split.is_test).sum())
    return sound_dataset.assign(
        method="paper",
        seed=seed,
        kernel=settings.kernel,
        k=settings.k,
        splits=len(splits),
        svm_rows=min(SVM_ROWS, training_rows),
        test_rows=len(shown_split.labels),
        paper_rows=PAPER_ROWS,
        feature_count=len(rows.names),
        categories=sound_dataset["feature_count"] - len(rows.names),
        filled_cells=int(np.isnan(rows.values).sum()),
    )
