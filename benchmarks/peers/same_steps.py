"""What skore and PyCaret share when they run this project's own steps.

    python same_steps_PEER.py GRIDS_AS_JSON TABLE

The steps are: a 70/30 split; z-scores; four models, tuned on our grids in five folds and scored on
the test rows; PCA; mutual information; each model's learning curve; the tree's importances, the
coefficients and permutation importance; and a sweep of the threshold. They give twelve figures.

Where a peer has no call for a step, its user turns to scikit-learn, as this module does.
"""

import json
import sys
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.feature_selection import mutual_info_classif
from sklearn.model_selection import LearningCurveDisplay
from sklearn.preprocessing import StandardScaler

TABLE = pd.read_csv(sys.argv[2])
FOLDS = 5
SHUFFLES = 3  # for permutation importance
CURVE_SIZES = np.linspace(0.42, 1, 6) if len(TABLE) < 1000 else np.geomspace(0.02, 1, 6)
"""Six sizes, as ours. On a small table, the first must still hold kNN's 45 neighbours."""
# On a small table, starting a second process takes longer than it saves.
JOBS = 1 if len(TABLE) < 5000 else 2
_SCIKIT_LEARN_NAMES = {"depth": "max_depth", "min_leaf": "min_samples_leaf", "k": "n_neighbors"}


def grids() -> dict[str, dict[str, list[float]]]:
    """Return the grid of each of our models, in scikit-learn's terms."""
    translated = {
        model: {_SCIKIT_LEARN_NAMES.get(name, name): values for name, values in grid.items()}
        for model, grid in json.loads(sys.argv[1]).items()
    }
    feature_count = len(TABLE.columns) - 1
    translated["svm"]["gamma"] = [gamma / feature_count for gamma in translated["svm"]["gamma"]]
    return translated


def save(name: str, figure: Any = None) -> None:
    """Save `figure`, or else the current one, as a PNG file, and close it."""
    (figure or plt.gcf()).savefig(f"{name}.png")
    plt.close("all")


def draw_features(features: pd.DataFrame, labels: "pd.Series[int]") -> None:
    """Draw the first two principal components, the scree plot and the mutual information."""
    z_scores = StandardScaler().fit_transform(features)
    pca = PCA()
    components = pca.fit_transform(z_scores)
    plt.scatter(components[:, 0], components[:, 1], c=labels, s=8)
    save("pca")
    plt.bar(range(1, pca.n_components_ + 1), pca.explained_variance_ratio_)
    save("scree")
    plt.barh(features.columns, mutual_info_classif(z_scores, labels, random_state=0))
    save("mutual_information")


def draw_learning_curves(
    models: dict[str, Any], features: pd.DataFrame, labels: "pd.Series[int]"
) -> None:
    """Draw one figure with the learning curve of each of the tuned `models`."""
    _, panels = plt.subplots(1, len(models), figsize=(12, 3), sharey=True)
    for axes, (name, model) in zip(panels, models.items(), strict=True):
        LearningCurveDisplay.from_estimator(
            model,
            features,
            labels,
            train_sizes=CURVE_SIZES,
            cv=FOLDS,
            scoring="roc_auc",
            n_jobs=JOBS,
            ax=axes,
        )
        axes.set_title(name)
    save("learning_curves")
