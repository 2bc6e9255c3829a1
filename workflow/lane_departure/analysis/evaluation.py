"""Everything that follows from the predictions and the thresholds."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lane_departure.analysis.model_comparisons import compare_models
from lane_departure.core.arrays import Labels, Scores, Tables
from lane_departure.core.estimates import Estimate
from lane_departure.core.intervals import scored_with_intervals, wilson
from lane_departure.core.metrics import confusion, thinned, threshold_sweep
from lane_departure.core.resampling import Bootstrap

CURVE_POINTS = 2000


def by_model(predictions: pd.DataFrame, part: str) -> Iterator[tuple[str, Labels, Scores]]:
    for model, rows in predictions[predictions["part"] == part].groupby("model", sort=False):
        yield str(model), rows["label"].to_numpy(), rows["score"].to_numpy()


def evaluate(
    predictions: pd.DataFrame, thresholds: pd.DataFrame, rows: pd.DataFrame, seed: int
) -> Tables:
    threshold_of = thresholds.set_index("model")["threshold"]
    group_of = rows.set_index("row")["group"]
    first = predictions[predictions["model"] == predictions["model"].iloc[0]]
    metrics = []
    cells = []
    curves = []
    reliability = []
    for part in ("validation", "test"):
        scored = first[first["part"] == part]
        bootstrap = Bootstrap(scored["label"].to_numpy(), group_of[scored["row"]].to_numpy(), seed)
        values = {}
        resampled = {}
        for model, labels, scores in by_model(predictions, part):
            key = {"model": model, "part": part}
            threshold = threshold_of[model]
            resampled[model] = bootstrap.metrics(scores, threshold)
            found = scored_with_intervals(bootstrap, scores, threshold, resampled[model])
            if np.ptp(scores) == 0:  # What a constant scores on any rows has no interval.
                fixed = ["auc", "recall", *([] if scores[0] >= threshold else ["precision", "f1"])]
                found |= {metric: Estimate(found[metric].value) for metric in fixed}
            values[model] = {metric: estimate.value for metric, estimate in found.items()}
            metrics += [(model, part, metric, *ends) for metric, ends in found.items()]
            cells.append(key | confusion(labels, scores, threshold))
            if part == "test":
                curves.append(curve(labels, scores).assign(**key))
                reliability.append(reliability_curve(labels, scores).assign(**key))
    return {
        "metrics": pd.DataFrame(
            metrics, columns=["model", "part", "metric", "value", "low", "high"]
        ),
        "confusion": pd.DataFrame(cells),
        "curves": pd.concat(curves),
        "reliability": pd.concat(reliability),
        "comparisons": compare_models(bootstrap, values, resampled),
    }


def curve(labels: Labels, scores: Scores) -> pd.DataFrame:
    """The points of the ROC and precision-recall curves."""
    sweep = thinned(threshold_sweep(labels, scores), CURVE_POINTS)
    rate = sweep["fp"] / (sweep["fp"] + sweep["tn"])
    return sweep[["threshold", "precision", "recall"]].assign(false_positive_rate=rate)


def reliability_curve(labels: Labels, scores: Scores) -> pd.DataFrame:
    """Predicted against observed share of departures, in equally wide bins of the score."""
    count = 10 if len(scores) >= 1000 else 5
    bins = np.minimum((scores * count).astype(int), count - 1)
    table = (
        pd.DataFrame({"predicted": scores, "observed": labels})
        .groupby(bins)
        .agg(
            predicted=("predicted", "mean"),
            observed=("observed", "mean"),
            rows=("observed", "size"),
        )
    )
    ends = [wilson(*pair) for pair in zip(table["observed"], table["rows"], strict=True)]
    return table.assign(low=[bounds.low for bounds in ends], high=[bounds.high for bounds in ends])
