"""Runs this project's own steps with skore. `same_steps.py` lists them."""

import pandas as pd
from same_steps import (
    FOLDS,
    JOBS,
    SHUFFLES,
    TABLE,
    draw_features,
    draw_learning_curves,
    grids,
    save,
)
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import GridSearchCV, cross_val_predict, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from skore import ComparisonReport, EstimatorReport

training, test = train_test_split(TABLE, test_size=0.3, stratify=TABLE["label"], random_state=0)
features = training.drop(columns="label")
labels = training["label"]
draw_features(features, labels)

estimators = {
    "logistic": LogisticRegression(max_iter=1000),
    "svm": SVC(class_weight="balanced"),
    "tree": DecisionTreeClassifier(random_state=0),
    "knn": KNeighborsClassifier(),
}
searches = {}
for name, grid in grids().items():
    pipeline = Pipeline([("scale", StandardScaler()), ("model", estimators[name])])
    pipeline_grid = {f"model__{parameter}": values for parameter, values in grid.items()}
    search = GridSearchCV(pipeline, pipeline_grid, scoring="roc_auc", cv=FOLDS, n_jobs=JOBS)
    searches[name] = search.fit(features, labels)
models = {name: search.best_estimator_ for name, search in searches.items()}
best = max(searches, key=lambda name: searches[name].best_score_)

# A report leaves a fitted model as it is.
reports = {
    name: EstimatorReport(
        model, X_test=test.drop(columns="label"), y_test=test["label"], pos_label=1
    )
    for name, model in models.items()
}
comparison = ComparisonReport(reports)
comparison.metrics.summarize().frame().to_csv("metrics.csv")
displays = {
    "roc": comparison.metrics.roc(),
    "precision_recall": comparison.metrics.precision_recall(),
    "confusion_matrix": reports["tree"].metrics.confusion_matrix(),
    "calibration": reports["logistic"].inspection.calibration_curve(),
    "coefficients": reports["logistic"].inspection.coefficients(),
    "tree_importance": reports["tree"].inspection.impurity_decrease(),
    "permutation_importance": reports[best].inspection.permutation_importance(
        metric="roc_auc", n_repeats=SHUFFLES, seed=0
    ),
}
for name, display in displays.items():
    save(name, display.plot())
draw_learning_curves(models, features, labels)

method = "predict_proba" if hasattr(models[best], "predict_proba") else "decision_function"
scores = cross_val_predict(models[best], features, labels, cv=FOLDS, method=method, n_jobs=JOBS)
if method == "predict_proba":
    scores = scores[:, 1]
precision, recall, thresholds = precision_recall_curve(labels, scores)
sweep = pd.DataFrame({"precision": precision[:-1], "recall": recall[:-1]}, index=thresholds)
sweep["f1"] = 2 * sweep["precision"] * sweep["recall"] / (sweep["precision"] + sweep["recall"])
sweep.plot()
save("threshold")
