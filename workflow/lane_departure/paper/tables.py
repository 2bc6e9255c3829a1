"""The paper's results under the names of the main tables, so that the same code draws them."""

import numpy as np
import pandas as pd

from lane_departure.analysis.evaluation import curve
from lane_departure.analysis.pca import pca_tables
from lane_departure.core.arrays import Tables
from lane_departure.core.metrics import all_metrics, confusion
from lane_departure.core.rows import Rows
from lane_departure.paper.all_rows import AllRows
from lane_departure.paper.arithmetic import own_zscores
from lane_departure.paper.holdout import CURVE_SIZES, Holdout, learning_accuracies


def paper_tables(rows: Rows, on_all: AllRows, holdout: Holdout, seed: int) -> Tables:
    """`rows` has no gaps."""
    components = pca_tables(rows, own_zscores(rows.values), seed)
    components["pca"] = components["pca"].assign(
        explained=on_all.explained, cumulative=on_all.explained.cumsum()
    )
    features = pd.DataFrame({"feature": rows.names})
    parts = np.where(holdout.is_test, "test", "train")
    return {
        **components,
        **_scores(rows, on_all, holdout),
        "split": pd.DataFrame({"row": rows.numbers, "part": parts, "fold": np.nan}),
        "zscore": features.assign(mean=rows.values.mean(axis=0), sd=rows.values.std(axis=0)),
        "mutual_information": features.assign(share=on_all.information),
        "tree_importance": features.assign(share=on_all.tree_importance),
        "learning_curve": _learning_curve(rows, seed),
        "threshold_sweep": holdout.sweep().assign(model="logistic", part="test"),
        "appendix": pd.DataFrame(on_all.printed().items(), columns=["quantity", "value"]),
    }


def _scores(rows: Rows, on_all: AllRows, holdout: Holdout) -> Tables:
    thresholds = dict.fromkeys(holdout.scores, 0.5) | {"logistic": holdout.peak()[0]}
    scored = [
        ("all", rows.numbers, rows.labels, on_all.scores),
        ("test", rows.numbers[holdout.is_test], holdout.labels, holdout.scores),
    ]
    predictions = []
    metrics = []
    cells = []
    for part, numbers, labels, by_model in scored:
        for model, scores in by_model.items():
            key = {"model": model, "part": part}
            threshold = thresholds[model] if part == "test" else 0.5
            predictions.append(
                pd.DataFrame(
                    {"row": numbers, "part": part, "model": model, "label": labels, "score": scores}
                )
            )
            found = all_metrics(labels, scores, threshold)
            metrics += [
                key
                | {
                    "metric": name,
                    "value": value,
                    "low": np.nan,
                    "high": np.nan,
                    "threshold": threshold,
                }
                for name, value in found.items()
            ]
            cells.append(key | confusion(labels, scores, threshold))
    models = pd.DataFrame({"model": list(thresholds)})
    return {
        "predictions": pd.concat(predictions),
        "metrics": pd.DataFrame(metrics),
        "confusion": pd.DataFrame(cells),
        "curves": pd.concat(
            curve(holdout.labels, scores).assign(model=model, part="test")
            for model, scores in holdout.scores.items()
        ),
        "thresholds": models.assign(threshold=list(thresholds.values())),
        "models": models.assign(chosen=models["model"] == "logistic"),
    }


def _learning_curve(rows: Rows, seed: int) -> pd.DataFrame:
    return pd.DataFrame(
        {"model": "logistic", "size": size, "part": part, "metric": "accuracy"}
        | {"value": by_fold.mean(), "low": by_fold.min(), "high": by_fold.max()}
        for size in CURVE_SIZES
        if size <= len(rows)
        for part, by_fold in learning_accuracies(
            rows.values, rows.labels, size, range(seed, seed + 1)
        ).items()
    )
