"""Measures what thinning, sampling and the kernel approximation cost on the test rows.

    uv run python benchmarks/approximations.py [TABLE ...]

Each model is trained as the workflow trains it, and again with no thinning and no limit on rows.
The exact SVM takes too long to tune on large tables, so it is fitted once, with the parameters that
the approximate one chose. Above 80,000 training rows no model is tuned again, and the SVM's kernel
stays approximate.
"""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pandas as pd

from lane_departure.core.metrics import ranking_of_rows
from lane_departure.core.rows import Rows, weights_back
from lane_departure.core.schema import TableSettings
from lane_departure.core.stand_in import stand_in
from lane_departure.inputs.table import load_table
from lane_departure.modelling.models import MODELS
from lane_departure.modelling.pipelines import Recipe, raw_scores
from lane_departure.modelling.splits import split_table
from lane_departure.modelling.training import train_model

EXACT_UP_TO_ROWS = 80_000
SCORED_ROWS = 30_000


def compare(path: Path) -> None:
    """Print each model's AUC and average precision on the table at `path`, and their change."""
    table = load_table(path, TableSettings())["rows"]
    rows = Rows.from_tables(table, split_table(table, 5, 0))
    training = rows.training
    test = rows.test.sample(SCORED_ROWS, 0, favour_rare=True)
    class_weights = weights_back(test.labels, rows.test.labels)
    for name in ("logistic", "svm", "tree", "knn", "boosting"):
        fitted = train_model(name, MODELS[name].grid, training, 0).fitted
        pipelines = (fitted.scorer, without_shortcuts(fitted.recipe, training).fit(training))
        usual, full = (
            ranking_of_rows(test.labels, raw_scores(pipeline, test.values), class_weights)
            for pipeline in pipelines
        )
        figures = [f"{usual[key]:.4f} | {usual[key] - full[key]:+.4f}" for key in usual]
        print(f"| {path.name} | {name} | {' | '.join(figures)} |", flush=True)


def without_shortcuts(usual: Recipe, training: Rows) -> Recipe:
    """Return the recipe that takes the place of the `usual` one if time does not matter."""
    recipe = replace(usual, max_rows=None, thins=False)
    if len(training) > EXACT_UP_TO_ROWS:
        return recipe
    if recipe.model == "svm":
        # The number of training rows is what switches the kernel approximation on.
        return replace(recipe, training_rows=0)
    model = replace(MODELS[recipe.model], max_rows=None, thins=False)
    with (
        mock.patch.dict(MODELS, {recipe.model: model}),
        mock.patch("lane_departure.modelling.training.tuning_size", lambda _, rows: len(rows)),
    ):
        return train_model(recipe.model, model.grid, training, 0).fitted.recipe


def synthetic_tables() -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield the name and the rows of three balanced tables, and of one with 3% departures."""
    for row_count in (20_000, 100_000, 1_000_000):
        yield f"synthetic-{row_count}", stand_in(row_count)
    balanced = stand_in(580_000)
    is_kept = (balanced["label"] == 0) | (balanced.index % 32 == 0)
    yield "synthetic-rare", balanced[is_kept]


def main() -> None:
    """Print the comparison for the synthetic tables, and for those on the command line."""
    print("| Table | Model | AUC | Change by shortcuts | Average precision | Change by shortcuts |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, table in synthetic_tables():
            path = Path(folder, f"{name}.csv")
            table.to_csv(path, index=False)
            compare(path)
    for argument in sys.argv[1:]:
        compare(Path(argument))


if __name__ == "__main__":
    main()
