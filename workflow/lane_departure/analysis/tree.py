"""The decision tree laid open: its nodes, and the Gini importance of each feature."""

import numpy as np
import pandas as pd

from lane_departure.arrays import Tables
from lane_departure.modelling.models import Estimator
from lane_departure.modelling.pipelines import Recipe
from lane_departure.rows import Rows


def tree_tables(recipe: Recipe, training: Rows) -> Tables:
    pipeline = recipe.fit(training)
    share = pipeline["model"].feature_importances_
    by_fold = [
        recipe.fit(training.take(training.folds != fold))["model"].feature_importances_
        for fold in training.fold_numbers
    ]
    spread = {"low": np.min([share, *by_fold], axis=0), "high": np.max([share, *by_fold], axis=0)}
    return {
        "tree_importance": pd.DataFrame({"feature": training.names, "share": share, **spread}),
        "tree_nodes": _nodes(pipeline, training.names),
    }


def _nodes(pipeline: Estimator, names: list[str]) -> pd.DataFrame:
    tree, scaler = pipeline["model"].tree_, pipeline["scale"]
    splits = tree.children_left >= 0
    feature = np.where(splits, tree.feature, 0)
    in_own_units = tree.threshold * scaler.scale_[feature] + scaler.mean_[feature]
    return pd.DataFrame(
        {
            "node": np.arange(tree.node_count),
            "depth": tree.compute_node_depths() - 1,
            "feature": np.where(splits, np.array(names, dtype=object)[feature], ""),
            "at_most": np.where(splits, in_own_units, np.nan),
            "yes": tree.children_left,
            "no": tree.children_right,
            "rows": tree.n_node_samples,
            "share": tree.value[:, 0, 1],
        }
    )
