"""Puts the paper's results into tables named like the main ones, so the same code draws them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.analysis.evaluation import roc_and_precision_recall
from lane_departure.analysis.pca import pca_tables
from lane_departure.core.arrays import Integers, Labels, Scores, Tables
from lane_departure.core.metrics import all_metrics, confusion
from lane_departure.core.rows import Rows
from lane_departure.paper.all_rows import AllRows
from lane_departure.paper.arithmetic import DEFAULT_THRESHOLD, own_zscores
from lane_departure.paper.holdout import CURVE_SIZES, Holdout, learning_accuracies


class _Scored(NamedTuple):
    """One model's scores on one part of the rows, and the threshold that they are judged at."""

    model: str
    part: str
    """This is "all" or "test"."""
    row_numbers: Integers
    labels: Labels
    scores: Scores
    threshold: float


def paper_tables(rows: Rows, all_rows: AllRows, holdout: Holdout, seed: int) -> Tables:
    """Return the tables of the paper's method, but for `dataset` and `claims`.

    Args:
        rows: The whole table, without gaps.
        all_rows: The paper's results with nothing held out.
        holdout: Its results on the one split that is shown.
        seed: Fixes which rows the scatter plot and the learning curve draw.
    """
    components = pca_tables(rows, own_zscores(rows.values), seed)
    components["pca"] = components["pca"].assign(
        explained=all_rows.explained, cumulative=all_rows.explained.cumsum()
    )
    features = pd.DataFrame({"feature": rows.names})
    parts = np.where(holdout.is_test, "test", "train")
    return {
        **components,
        **_score_tables(rows, all_rows, holdout),
        "split": pd.DataFrame({"row": rows.numbers, "part": parts, "fold": np.nan}),
        "zscore": features.assign(mean=rows.values.mean(axis=0), sd=rows.values.std(axis=0)),
        "mutual_information": features.assign(share=all_rows.information),
        "tree_importance": features.assign(share=all_rows.tree_importance),
        "learning_curve": _learning_curve(rows, seed),
        "threshold_sweep": holdout.sweep().assign(model="logistic", part="test"),
        "appendix": pd.DataFrame(
            all_rows.appendix_numbers().items(), columns=["quantity", "value"]
        ),
    }


def _score_tables(rows: Rows, all_rows: AllRows, holdout: Holdout) -> Tables:
    """Return the tables of the models' scores, on all rows and on the test rows."""
    # The paper tunes only one threshold: that of logistic regression, on the test rows.
    best_threshold, _ = holdout.peak()
    thresholds = dict.fromkeys(holdout.scores, DEFAULT_THRESHOLD) | {"logistic": best_threshold}

    test_numbers = rows.numbers[holdout.is_test]
    on_all_rows = [
        _Scored(model, "all", rows.numbers, rows.labels, scores, DEFAULT_THRESHOLD)
        for model, scores in all_rows.scores.items()
    ]
    on_test_rows = [
        _Scored(model, "test", test_numbers, holdout.labels, scores, thresholds[model])
        for model, scores in holdout.scores.items()
    ]

    predictions = []
    metric_rows = []
    confusion_rows = []
    for scored in on_all_rows + on_test_rows:
        predictions.append(_predictions(scored))
        metric_rows += _metric_rows(scored)
        counts = confusion(scored.labels, scored.scores, scored.threshold)
        confusion_rows.append({"model": scored.model, "part": scored.part, **counts})
    curves = [
        roc_and_precision_recall(scored.labels, scored.scores).assign(
            model=scored.model, part=scored.part
        )
        for scored in on_test_rows
    ]
    models = pd.DataFrame({"model": list(thresholds)})
    return {
        "predictions": pd.concat(predictions),
        "metrics": pd.DataFrame(metric_rows),
        "confusion": pd.DataFrame(confusion_rows),
        "curves": pd.concat(curves),
        "thresholds": models.assign(threshold=list(thresholds.values())),
        "models": models.assign(chosen=models["model"] == "logistic"),
    }


def _predictions(scored: _Scored) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "row": scored.row_numbers,
            "part": scored.part,
            "model": scored.model,
            "label": scored.labels,
            "score": scored.scores,
        }
    )


def _metric_rows(scored: _Scored) -> list[dict[str, object]]:
    """Return a row of the table `metrics` for each metric. The paper gives no intervals."""
    metrics = all_metrics(scored.labels, scored.scores, scored.threshold)
    return [
        {
            "model": scored.model,
            "part": scored.part,
            "metric": metric,
            "value": value,
            "low": np.nan,
            "high": np.nan,
            "threshold": scored.threshold,
        }
        for metric, value in metrics.items()
    ]


def _learning_curve(rows: Rows, seed: int) -> pd.DataFrame:
    """Return the table `learning_curve` for one draw of the rows, with the range over the folds."""
    sizes = [size for size in CURVE_SIZES if size <= len(rows)]
    one_seed = range(seed, seed + 1)
    points = []
    for size in sizes:
        accuracies = learning_accuracies(rows.values, rows.labels, size, one_seed)
        for part, by_fold in accuracies.items():
            points.append(
                {
                    "model": "logistic",
                    "size": size,
                    "part": part,
                    "metric": "accuracy",
                    "value": by_fold.mean(),
                    "low": by_fold.min(),
                    "high": by_fold.max(),
                }
            )
    return pd.DataFrame(points)
