"""Runs PyCaret on a table: four models in five folds, and eight figures."""

import sys

import pandas as pd
from pycaret.classification import compare_models, plot_model, pull, setup

setup(
    pd.read_csv(sys.argv[1]),
    target="label",
    normalize=True,
    fold=5,
    n_jobs=1,
    session_id=0,
    html=False,
)
models = compare_models(include=["lr", "rbfsvm", "dt", "knn"], turbo=False, n_select=4)
pull().to_csv("metrics.csv")
logistic = next(model for model in models if type(model).__name__ == "LogisticRegression")
for plot in (
    "auc",
    "pr",
    "confusion_matrix",
    "threshold",
    "learning",
    "feature",
    "calibration",
    "class_report",
):
    plot_model(logistic, plot=plot, save=True)
