"""How well the kinds of departure are told apart, such as left from right."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.core.estimates import Estimate
from lane_departure.core.intervals import share_with_interval
from lane_departure.core.metrics import ratio
from lane_departure.core.resampling import Bootstrap
from lane_departure.modelling.models import MAJORITY


def kind_tables(
    predictions: pd.DataFrame,
    likeliest: pd.DataFrame,
    thresholds: pd.DataFrame,
    rows: pd.DataFrame,
    classes: list[str],
    seed: int,
) -> Tables:
    """A row at or above the threshold gets its likeliest kind. `classes` serve without kinds."""
    rows, has_kinds = rows.set_index("row"), "kind" in rows
    names = list(rows["kind"].cat.categories) if has_kinds else classes
    truth = rows["kind"].cat.codes if has_kinds else rows["label"]
    threshold_of = thresholds.set_index("model")["threshold"]
    counts = []
    metrics = []
    scored = predictions[predictions["model"] != MAJORITY]
    for (model, part), own in scored.groupby(["model", "part"], sort=False):
        kinds = likeliest[likeliest["model"] == model].set_index("row")["kind"][own["row"]]
        said = np.where(own["score"] >= threshold_of[str(model)], kinds, 0)
        true = truth[own["row"]].to_numpy(np.int64)
        size = len(names)
        matrix = np.bincount(size * true + said, minlength=size**2).reshape(size, size)
        counts += [(model, part, names[t], names[s], n) for (t, s), n in np.ndenumerate(matrix)]
        if not has_kinds:
            continue
        bootstrap = Bootstrap(own["label"].to_numpy(), rows["group"][own["row"]].to_numpy(), seed)
        involved = matrix.sum(axis=0) + matrix.sum(axis=1)
        f1 = ratio(2 * matrix.diagonal().astype(float), involved, np.nan)
        for kind, name in enumerate(names):
            recall = share_with_interval(bootstrap, (true == kind) & (said == kind), true == kind)
            metrics += [(model, part, name, "recall", *recall)]
            metrics += [(model, part, name, "f1", *Estimate(f1[kind]))]
        metrics += [(model, part, "", "macro_f1", *Estimate(float(np.nanmean(f1))))]
    return {
        "kinds": pd.DataFrame(counts, columns=["model", "part", "label", "predicted", "count"]),
        "kind_metrics": pd.DataFrame(
            metrics, columns=["model", "part", "kind", "metric", "value", "low", "high"]
        ),
    }
