"""The decision tree laid open: its nodes, and the Gini importance of each feature."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Tables
from lane_departure.core.rows import Rows
from lane_departure.modelling.models import Estimator
from lane_departure.modelling.pipelines import Recipe, number_steps, prepared_columns


def tree_tables(recipe: Recipe, training: Rows) -> Tables:
    """Return the tables `tree_importance` and `tree_nodes` of a tree fitted on the training rows.

    An importance's `low` and `high` are its range over that fit and those that leave out one fold.
    """
    pipeline = recipe.fit(training)
    shares = _importances(pipeline, training)
    shares_by_fit = [
        _importances(recipe.fit(other_folds), training) for other_folds, _ in training.by_fold()
    ]
    shares_by_fit.append(shares)
    importance = pd.DataFrame(
        {
            "feature": training.names,
            "share": shares,
            "low": np.min(shares_by_fit, axis=0),
            "high": np.max(shares_by_fit, axis=0),
        }
    )
    return {"tree_importance": importance, "tree_nodes": _nodes(pipeline, training)}


def _importances(pipeline: Estimator, rows: Rows) -> Floats:
    """Return each feature's Gini importance. One of categories gets the sum over its columns."""
    # Columns of the features 1, 0, 0 with the importances 0.5, 0.2, 0.3 give 0.5 to each feature.
    feature_of_column = prepared_columns(pipeline, rows).features
    by_column = pipeline["model"].feature_importances_
    return np.bincount(feature_of_column, weights=by_column).astype(np.float64)


def _nodes(pipeline: Estimator, rows: Rows) -> pd.DataFrame:
    """Return a row for each node of the tree, with the `share` of departures that reach it.

    A row goes on to the node `yes` if its number is `at_most` so much, or if its category is not
    `category`. Otherwise it goes to `no`. In a leaf, both are -1.
    """
    tree = pipeline["model"].tree_
    prepared = prepared_columns(pipeline, rows)
    is_split = tree.children_left >= 0
    # A leaf looks at no column. It gets column 0 here, and is blanked out in the table.
    column_of_node = np.where(is_split, tree.feature, 0)
    feature_of_node = prepared.features[column_of_node]
    splits_number = is_split & ~rows.is_category[feature_of_node]
    splits_category = is_split & ~splits_number

    at_most = np.full(tree.node_count, np.nan)
    if splits_number.any():
        # The tree compares z-scores, which are turned back into the feature's own unit.
        scaler = number_steps(pipeline)["scale"]
        columns = column_of_node[splits_number]
        z_scores = tree.threshold[splits_number]
        at_most[splits_number] = z_scores * scaler.scale_[columns] + scaler.mean_[columns]

    feature_names = np.array(rows.names, dtype=object)[feature_of_node]
    category_names = np.array(prepared.categories)[column_of_node]
    class_shares = tree.value[:, 0, :]  # Column 0 is for no departure.
    return pd.DataFrame(
        {
            "node": np.arange(tree.node_count),
            "depth": tree.compute_node_depths() - 1,
            "feature": np.where(is_split, feature_names, ""),
            "at_most": at_most,
            "category": np.where(splits_category, category_names, ""),
            "yes": tree.children_left,
            "no": tree.children_right,
            "rows": tree.n_node_samples,
            "share": class_shares[:, 1:].sum(axis=1),
        }
    )
