"""Measures what sampling and the kernel approximation cost in test AUC.

    uv run python benchmarks/approximations.py [TABLE ...]

Each model is trained as the workflow trains it, and again with every sample limit lifted. The
exact SVM takes too long to tune on large tables, so it is fitted once, with the parameters that
the approximate one chose, and only up to 80,000 training rows.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

from lane_departure.core.metrics import auc
from lane_departure.core.rows import Rows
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
    """Print each model's test AUC on the table at `path`, with the shortcuts and without them."""
    table = load_table(path, TableSettings())["rows"]
    rows = Rows.from_tables(table, split_table(table, 5, 0))
    training = rows.training
    test = rows.test.sample(SCORED_ROWS, 0)
    is_small = len(training) <= EXACT_UP_TO_ROWS
    for name in ("logistic", "svm", "tree", "knn"):
        model = MODELS[name]
        fitted = train_model(name, model.grid, training, 0).fitted
        recipe: Recipe = fitted.recipe
        with (
            mock.patch.dict(MODELS, {name: replace(model, max_rows=None)}),
            mock.patch("lane_departure.modelling.training.tuning_size", lambda _, rows: len(rows)),
        ):
            if is_small and name == "svm":
                # The number of training rows is what switches the kernel approximation on.
                recipe = replace(recipe, training_rows=0)
            elif is_small:
                recipe = train_model(name, model.grid, training, 0).fitted.recipe
            full_auc = auc(test.labels, raw_scores(recipe.fit(training), test.values))
        usual_auc = auc(test.labels, fitted.scores(test.values))
        figures = f"{usual_auc:.4f} | {full_auc:.4f} | {usual_auc - full_auc:+.4f}"
        print(f"| {path.name} | {name} | {figures} |", flush=True)


def main() -> None:
    """Print the comparison for three synthetic tables, and for those on the command line."""
    print("| Table | Model | As run | Without shortcuts | Difference |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for row_count in (20_000, 100_000, 1_000_000):
            path = Path(folder, f"synthetic-{row_count}.csv")
            stand_in(row_count).to_csv(path, index=False)
            compare(path)
    for argument in sys.argv[1:]:
        compare(Path(argument))


if __name__ == "__main__":
    main()
