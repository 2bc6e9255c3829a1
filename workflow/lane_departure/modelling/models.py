"""The models. To add one, write its builder and give it an entry in `MODELS`.

Builders import scikit-learn when called, because the Snakefile reads this file at every start.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

Parameters: TypeAlias = Mapping[str, Any]
"""Numbers, or words such as a kernel's name."""
Grid: TypeAlias = Mapping[str, Sequence[float | str]]
Estimator: TypeAlias = Any

MAJORITY = "majority"
EXACT_SVM_ROWS = 2_500


@dataclass(frozen=True)
class FitContext:
    """What a builder may know about the data."""

    rows: int
    """The rows of this fit."""
    features: int
    training_rows: int
    """All training rows, so that every fold uses the same kind of estimator."""
    seed: int
    classes: int = 2


@dataclass(frozen=True)
class Model:
    build: Callable[[Parameters, FitContext], Estimator]
    grid: Grid
    """Simplest values first, since they win a tie. Whole numbers stay whole."""
    max_rows: int | None = None
    """Above this, each fit sees a sample."""
    weighs_classes: bool = False
    """Whether the classes count equally, so that a sample may favour the rare one."""
    approximate_above: int | None = None
    slow: bool = False
    """Whether it is tuned on a smaller sample."""
    by_default: Literal["always", "for_logs", "never"] = "always"
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Further parameters that `grids` may set, with the words that each takes."""


def logistic_regression(c: float, **options: float) -> Estimator:
    """scikit-learn 1.10 takes the penalty as `alpha`, which is 1 / C."""
    from sklearn.linear_model import LogisticRegression

    has_alpha = "alpha" in inspect.signature(LogisticRegression).parameters
    return LogisticRegression(**{"alpha": 1 / c} if has_alpha else {"C": c}, **options)


def _logistic(parameters: Parameters, context: FitContext) -> Estimator:
    return logistic_regression(parameters["C"], max_iter=1000)


def _svm(parameters: Parameters, context: FitContext) -> Estimator:
    from sklearn.kernel_approximation import Nystroem
    from sklearn.linear_model import SGDClassifier
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import SVC

    kernel = parameters.get("kernel", "rbf")
    shape = {"kernel": kernel, "gamma": parameters.get("gamma", 1) / context.features}
    shape |= {"coef0": 1} if kernel == "poly" else {}
    if context.training_rows <= EXACT_SVM_ROWS:
        machine = SVC(C=parameters["C"], class_weight="balanced", **shape)
        # Left to itself, it would count votes between pairs of classes, which are no scores.
        return machine if context.classes == 2 else OneVsRestClassifier(machine)
    components = min(max(100, 25 * context.features), 300, context.rows)
    return make_pipeline(
        "passthrough"
        if kernel == "linear"
        else Nystroem(n_components=components, random_state=context.seed, **shape),
        SGDClassifier(
            alpha=1 / (parameters["C"] * context.rows),
            class_weight="balanced",
            learning_rate="constant",
            eta0=0.1,
            average=context.rows,
            max_iter=min(12, 3 + 60_000 // context.rows),
            tol=None,
            random_state=context.seed,
        ),
    )


def _tree(parameters: Parameters, context: FitContext) -> Estimator:
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(
        criterion=parameters.get("criterion", "gini"),
        max_depth=int(parameters["depth"]),
        min_samples_leaf=int(parameters["min_leaf"]),
        random_state=context.seed,
    )


def _knn(parameters: Parameters, context: FitContext) -> Estimator:
    from sklearn.neighbors import KNeighborsClassifier

    # A search tree pays only in few dimensions, and on many rows.
    algorithm = "kd_tree" if context.features <= 8 and context.rows > 25_000 else "brute"
    # With every row as a neighbour, as at the start of a learning curve, all scores would tie.
    k = int(parameters["k"]) if parameters["k"] < context.rows else context.rows // 2
    weights = parameters.get("weights", "uniform")
    metric = parameters.get("metric", "euclidean")
    return KNeighborsClassifier(k, algorithm=algorithm, weights=weights, metric=metric)


def _boosting(parameters: Parameters, context: FitContext) -> Estimator:
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        max_depth=int(parameters["depth"]),
        max_iter=int(parameters["trees"]),
        learning_rate=parameters["rate"],
        min_samples_leaf=max(5, min(100, context.rows // 20)),
        l2_regularization=10,
        max_features=0.3,
        early_stopping=False,  # Its own holdout would ignore the groups.
        random_state=context.seed,
    )


def _forest(parameters: Parameters, context: FitContext) -> Estimator:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(
        int(parameters["trees"]),
        criterion=parameters.get("criterion", "gini"),
        min_samples_leaf=int(parameters["min_leaf"]),
        max_samples=min(context.rows, 5000),
        random_state=context.seed,
    )


def _bayes(parameters: Parameters, context: FitContext) -> Estimator:
    from sklearn.naive_bayes import GaussianNB

    return GaussianNB(var_smoothing=parameters["smoothing"])


_CRITERIA = {"criterion": ("gini", "entropy")}
MODELS = {
    "logistic": Model(_logistic, {"C": [0.1, 1.0, 10.0]}),
    "svm": Model(
        _svm,
        {"C": [1.0, 10.0], "gamma": [0.1, 1.0]},
        max_rows=50_000,
        weighs_classes=True,
        approximate_above=EXACT_SVM_ROWS,
        slow=True,
        choices={"kernel": ("rbf", "linear", "poly")},
    ),
    "tree": Model(_tree, {"depth": [3, 5, 7], "min_leaf": [5]}, 200_000, choices=_CRITERIA),
    "knn": Model(
        _knn,
        {"k": [45, 15, 5]},
        max_rows=60_000,
        slow=True,
        choices={"weights": ("uniform", "distance"), "metric": ("euclidean", "manhattan")},
    ),
    "boosting": Model(
        _boosting, {"depth": [2, 3], "trees": [150], "rate": [0.05]}, 200_000, by_default="for_logs"
    ),
    "forest": Model(
        _forest,
        {"trees": [100], "min_leaf": [5, 1]},
        slow=True,
        by_default="never",
        choices=_CRITERIA,
    ),
    # Without enough smoothing, a category that one class never shows would outweigh all else.
    "bayes": Model(_bayes, {"smoothing": [0.01]}, by_default="never"),
}
