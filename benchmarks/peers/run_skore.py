"""Runs skore on a table: four models in five folds, and five figures."""

import sys

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from skore import ComparisonReport, CrossValidationReport

table = pd.read_csv(sys.argv[1])
features = table.drop(columns="label")
labels = table["label"]
models = {
    "logistic": LogisticRegression(),
    "svm": SVC(),
    "tree": DecisionTreeClassifier(max_depth=3),
    "knn": KNeighborsClassifier(),
}
reports = {
    name: CrossValidationReport(
        make_pipeline(StandardScaler(), model), features, labels, splitter=5, pos_label=1, n_jobs=1
    )
    for name, model in models.items()
}
comparison = ComparisonReport(reports)
comparison.metrics.summarize().frame().to_csv("metrics.csv")
displays = [
    comparison.metrics.roc(),
    comparison.metrics.precision_recall(),
    reports["logistic"].metrics.confusion_matrix(),
    reports["logistic"].inspection.coefficients(),
    reports["tree"].inspection.impurity_decrease(),
]
for number, display in enumerate(displays):
    (display.plot() or plt.gcf()).savefig(f"figure{number}.png")
