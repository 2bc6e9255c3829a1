"""Takes from fitted models and warning systems the numbers that decide their scores.

An object is recognised by the name of its class, and not with `isinstance`. So the same functions
serve both a fresh fit, and the placeholder for one that `pickles.py` reads from an older study.
"""

from typing import Any

import numpy as np

from lane_departure.stored.number_files import Numbers

LEAF = -1
"""The `feature` of a tree's node that is a leaf."""

_APPROXIMATE_SVMS = (["nystroem", "sgdclassifier"], ["passthrough", "sgdclassifier"])
"""The names of the steps of each pipeline that approximates an SVM."""
_DEFAULT_DEGREE = 3
"""The degree that scikit-learn gives a polynomial kernel, if none is set."""


def preparation_numbers(pipeline: Any) -> Numbers:
    """Return how the steps of a fitted `pipeline` scale, fill and encode each feature.

    Returns:
        `is_category` has one bool for each feature. `categories` has the `known` and the `rare`
        categories of each such feature. `scaling` is for the other features, or None without any.
    """
    steps = dict(pipeline.steps)
    if "encode" not in steps:
        is_category = np.zeros(len(steps["scale"].mean_), dtype=bool)
        return {"is_category": is_category, "categories": [], "scaling": _scaling(steps)}
    transformers = {}
    columns_of = {}
    for name, transformer, columns in steps["encode"].transformers_:
        transformers[name] = transformer
        columns_of[name] = columns
    encoder = transformers["categories"]
    is_category = columns_of["categories"]
    categories = []
    for known, rare in zip(encoder.categories_, encoder.infrequent_categories_, strict=True):
        categories.append({"known": known, "rare": np.empty(0) if rare is None else rare})
    scaling = None if all(is_category) else _scaling(dict(transformers["numbers"].steps))
    return {"is_category": is_category, "categories": categories, "scaling": scaling}


def _scaling(steps: dict[str, Any]) -> Numbers:
    """Return the statistics with which `steps` scale each numeric feature and fill its gaps."""
    scaler = steps["scale"]
    return {
        "mean": scaler.mean_,
        "variance": scaler.var_,
        "scale": scaler.scale_,
        "fill": steps["fill"].statistics_,
    }


def model_numbers(model: Any) -> Numbers | None:
    """Return the numbers of a fitted `model`, or None if it is stored as its training rows.

    The entry `kind` says how the other entries turn features into scores.
    """
    match type(model).__name__:
        case "LogisticRegression":
            return _attributes(model, "coef_", "intercept_")
        case "GaussianNB":
            return _attributes(model, "theta_", "var_", "class_prior_", "class_count_", "epsilon_")
        case "SVC":
            return _exact_svm([model], model.classes_)
        case "OneVsRestClassifier" if type(model.estimator).__name__ == "SVC":
            return _exact_svm(model.estimators_, model.classes_)
        case "Pipeline" if [name for name, _ in model.steps] in _APPROXIMATE_SVMS:
            feature_map, linear_model = dict(model.steps).values()
            return _approximate_svm(feature_map, linear_model)
        case "DecisionTreeClassifier":
            return _voting_trees([model], model.classes_)
        case "RandomForestClassifier":
            return _voting_trees(model.estimators_, model.classes_)
        case "HistGradientBoostingClassifier":
            return boosting_numbers(model) | {"classes": model.classes_}
    return None


def _attributes(model: Any, *names: str) -> Numbers:
    """Return the numbers of a model that can be restored by setting the attributes `names`."""
    values = {name: getattr(model, name) for name in (*names, "classes_", "n_features_in_")}
    return {"kind": "attributes", "attributes": values}


def _kernel(owner: Any) -> Numbers:
    """Return the kernel and its parameters, of either an SVC or a Nyström feature map."""
    return {
        "metric": owner.kernel,
        "gamma": owner.gamma,
        "coef0": owner.coef0 or 0,
        "degree": owner.degree or _DEFAULT_DEGREE,
    }


def _exact_svm(machines: list[Any], classes: Any) -> Numbers:
    """Return the numbers of one or more binary SVMs, as a single kernel machine.

    Each machine gives one column of margins, from its own support vectors.
    """
    vectors = np.concatenate([machine.support_vectors_ for machine in machines])
    # If one machine has the coefficients a and b, and the next has c, the weights are:
    #     a 0
    #     b 0
    #     0 c
    weights = np.zeros((len(vectors), len(machines)))
    start = 0
    for column, machine in enumerate(machines):
        end = start + len(machine.support_vectors_)
        weights[start:end, column] = machine.dual_coef_[0]
        start = end
    return {
        "kind": "kernel",
        "kernel": _kernel(machines[0]),
        "vectors": vectors,
        "weights": weights,
        "intercepts": np.concatenate([machine.intercept_ for machine in machines]),
        "classes": classes,
    }


def _approximate_svm(feature_map: Any, linear_model: Any) -> Numbers:
    """Return the numbers of a feature map and the linear model after it, as one kernel machine.

    Nyström's features are linear in the kernel's values, so the two steps' weights multiply.
    """
    if isinstance(feature_map, str):  # It is "passthrough", since a linear kernel needs no map.
        kernel = {"metric": "linear"}
        vectors = linear_model.coef_
        weights = np.eye(len(linear_model.coef_))
    else:
        kernel = _kernel(feature_map)
        vectors = feature_map.components_
        weights = feature_map.normalization_.T @ linear_model.coef_.T
    return {
        "kind": "kernel",
        "kernel": kernel,
        "vectors": vectors,
        "weights": weights,
        "intercepts": linear_model.intercept_,
        "classes": linear_model.classes_,
    }


def _voting_trees(estimators: list[Any], classes: Any) -> Numbers:
    """Return the numbers of a forest's trees, or of a single decision tree."""
    trees = [_voting_tree(estimator.tree_) for estimator in estimators]
    return {"kind": "voting_trees", "trees": trees, "classes": classes}


def _voting_tree(tree: Any) -> Numbers:
    """Return a decision tree as arrays that have one element for each node."""
    return {
        "feature": np.where(tree.children_left < 0, LEAF, tree.feature),
        "threshold": tree.threshold,
        "missing_left": np.zeros(len(tree.feature), dtype=bool),  # Gaps are filled before.
        "left": tree.children_left,
        "right": tree.children_right,
        "value": tree.value[:, 0, :],  # Its axes are the nodes, the one output, and the classes.
    }


def boosting_numbers(model: Any) -> Numbers:
    """Return the trees of a histogram booster `model`, in one list for each column of its margins.

    scikit-learn has no public way to get them. So the code that stores these numbers checks them
    against the model's own scores.
    """
    # The model has a list for each round of boosting, with one tree for each column. So the rounds
    # [a1, b1], [a2, b2] and [a3, b3] give the columns [a1, a2, a3] and [b1, b2, b3].
    columns = []
    for predictors in zip(*model._predictors, strict=True):
        columns.append([_boosted_tree(predictor.nodes) for predictor in predictors])
    return {"kind": "boosting", "baseline": np.ravel(model._baseline_prediction), "trees": columns}


def _boosted_tree(nodes: Any) -> Numbers:
    """Return a tree's `nodes` as lists, since hundreds of tiny arrays would be slow to store."""
    return {
        "feature": np.where(nodes["is_leaf"], LEAF, nodes["feature_idx"]).tolist(),
        "threshold": nodes["num_threshold"].tolist(),
        "missing_left": nodes["missing_go_to_left"].astype(bool).tolist(),
        "left": nodes["left"].tolist(),
        "right": nodes["right"].tolist(),
        "value": nodes["value"].tolist(),
    }


def system_numbers(system: Any) -> Numbers:
    """Return the constant, alarm logic and threshold of a warning `system`, without its model."""
    return {
        "name": system.name,
        "unit": system.unit,
        "constant": system.constant,
        "smoothing": system.logic.smoothing,
        "release": system.logic.release,
        "threshold": system.threshold,
    }
