"""The decision tree laid open: its nodes, and the Gini importance of each feature."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Tables
from lane_departure.core.rows import Rows
from lane_departure.modelling.models import Estimator
from lane_departure.modelling.pipelines import Recipe, number_steps, prepared_columns


def tree_tables(recipe: Recipe, training: Rows) -> Tables:
    pipeline = recipe.fit(training)
    share = _importances(pipeline, training)
    by_fold = [_importances(recipe.fit(others), training) for others, _ in training.by_fold()]
    by_fold.append(share)
    spread = {"low": np.min(by_fold, axis=0), "high": np.max(by_fold, axis=0)}
    return {
        "tree_importance": pd.DataFrame({"feature": training.names, "share": share, **spread}),
        "tree_nodes": _nodes(pipeline, training),
    }


def _importances(pipeline: Estimator, rows: Rows) -> Floats:
    sources, _ = prepared_columns(pipeline, rows)
    return np.bincount(sources, pipeline["model"].feature_importances_).astype(np.float64)


def _nodes(pipeline: Estimator, rows: Rows) -> pd.DataFrame:
    """A node asks whether a number is `at_most` so much, or whether a category is another one."""
    tree = pipeline["model"].tree_
    (sources, categories) = prepared_columns(pipeline, rows)
    splits = tree.children_left >= 0
    column = np.where(splits, tree.feature, 0)
    on_number = splits & ~rows.is_category[sources[column]]
    at_most = np.full(tree.node_count, np.nan)
    if on_number.any():
        scaler = number_steps(pipeline)["scale"]
        positions = column[on_number]
        at_most[on_number] = (
            tree.threshold[on_number] * scaler.scale_[positions] + scaler.mean_[positions]
        )
    return pd.DataFrame(
        {
            "node": np.arange(tree.node_count),
            "depth": tree.compute_node_depths() - 1,
            "feature": np.where(splits, np.array(rows.names, dtype=object)[sources[column]], ""),
            "at_most": at_most,
            "category": np.where(splits & ~on_number, np.array(categories)[column], ""),
            "yes": tree.children_left,
            "no": tree.children_right,
            "rows": tree.n_node_samples,
            "share": tree.value[:, 0, 1:].sum(axis=1),
        }
    )
