"""Takes from fitted models and warning systems the numbers that decide their scores.

An object is known by the name of its class. So the same functions serve a fresh fit, and the
lifeless copy of one that `pickles.py` reads from an older study.
"""

from typing import Any

import numpy as np

from lane_departure.stored.number_files import Numbers

LEAF = -1
"""As a node's feature."""


def preparation_numbers(pipeline: Any) -> Numbers:
    """Returns how the steps before the model scale, fill and encode each feature."""
    steps = dict(pipeline.steps)
    if "encode" not in steps:
        is_category = np.zeros(len(steps["scale"].mean_), dtype=bool)
        return {"is_category": is_category, "categories": [], "scaling": _scaling(steps)}
    parts = {name: (part, columns) for name, part, columns in steps["encode"].transformers_}
    encoder, is_category = parts["categories"]
    categories = []
    for known, rare in zip(encoder.categories_, encoder.infrequent_categories_, strict=True):
        categories.append({"known": known, "rare": np.empty(0) if rare is None else rare})
    scaling = None if all(is_category) else _scaling(dict(parts["numbers"][0].steps))
    return {"is_category": is_category, "categories": categories, "scaling": scaling}


def _scaling(steps: dict[str, Any]) -> Numbers:
    scaler = steps["scale"]
    return {
        "mean": scaler.mean_,
        "variance": scaler.var_,
        "scale": scaler.scale_,
        "fill": steps["fill"].statistics_,
    }


def model_numbers(model: Any) -> Numbers | None:
    """Returns the fitted numbers, or None for a model that is stored as its training rows."""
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
            return _approximate_svm(model.steps[0][1], model.steps[1][1])
        case "DecisionTreeClassifier":
            return _voting_trees([model], model.classes_)
        case "RandomForestClassifier":
            return _voting_trees(model.estimators_, model.classes_)
        case "HistGradientBoostingClassifier":
            return boosting_numbers(model) | {"classes": model.classes_}
    return None


_APPROXIMATE_SVMS = (["nystroem", "sgdclassifier"], ["passthrough", "sgdclassifier"])


def _attributes(model: Any, *names: str) -> Numbers:
    values = {name: getattr(model, name) for name in (*names, "classes_", "n_features_in_")}
    return {"kind": "attributes", "attributes": values}


def _kernel(owner: Any) -> Numbers:
    return {
        "metric": owner.kernel,
        "gamma": owner.gamma,
        "coef0": owner.coef0 or 0,
        "degree": owner.degree or 3,
    }


def _exact_svm(machines: list[Any], classes: Any) -> Numbers:
    """Each machine gives one column of margins, from its own support vectors."""
    vectors = np.concatenate([machine.support_vectors_ for machine in machines])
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


def _approximate_svm(features: Any, linear: Any) -> Numbers:
    """Nyström's features are linear in the kernel, so the two steps are one kernel machine."""
    if isinstance(features, str):  # The kernel is linear, and needs no features of its own.
        kernel = {"metric": "linear"}
        vectors = linear.coef_
        weights = np.eye(len(linear.coef_))
    else:
        kernel = _kernel(features)
        vectors = features.components_
        weights = features.normalization_.T @ linear.coef_.T
    return {
        "kind": "kernel",
        "kernel": kernel,
        "vectors": vectors,
        "weights": weights,
        "intercepts": linear.intercept_,
        "classes": linear.classes_,
    }


def _voting_trees(estimators: list[Any], classes: Any) -> Numbers:
    trees = []
    for tree in (estimator.tree_ for estimator in estimators):
        trees.append(
            {
                "feature": np.where(tree.children_left < 0, LEAF, tree.feature),
                "threshold": tree.threshold,
                "missing_left": np.zeros(len(tree.feature), dtype=bool),  # Gaps are filled before.
                "left": tree.children_left,
                "right": tree.children_right,
                "value": tree.value[:, 0, :],
            }
        )
    return {"kind": "voting_trees", "trees": trees, "classes": classes}


def boosting_numbers(model: Any) -> Numbers:
    """Returns the trees of a histogram booster, in one list for each column of its margins.

    scikit-learn has no public way to them. Whoever stores these checks them against its scores.
    """
    columns = []
    for predictors in zip(*model._predictors, strict=True):
        columns.append([_boosted_tree(predictor.nodes) for predictor in predictors])
    return {"kind": "boosting", "baseline": np.ravel(model._baseline_prediction), "trees": columns}


def _boosted_tree(nodes: Any) -> Numbers:
    """As lists, since hundreds of tiny arrays would be slow to store."""
    return {
        "feature": np.where(nodes["is_leaf"], LEAF, nodes["feature_idx"]).tolist(),
        "threshold": nodes["num_threshold"].tolist(),
        "missing_left": nodes["missing_go_to_left"].astype(bool).tolist(),
        "left": nodes["left"].tolist(),
        "right": nodes["right"].tolist(),
        "value": nodes["value"].tolist(),
    }


def system_numbers(system: Any) -> Numbers:
    """Returns a warning system's constant, alarm logic and threshold, without its model."""
    return {
        "name": system.name,
        "unit": system.unit,
        "constant": system.constant,
        "smoothing": system.logic.smoothing,
        "release": system.logic.release,
        "threshold": system.threshold,
    }
