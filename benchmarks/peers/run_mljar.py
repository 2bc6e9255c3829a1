"""Runs mljar-supervised on a table: three models in its mode Explain, which has no SVM."""

import sys

import pandas as pd
from supervised import AutoML

table = pd.read_csv(sys.argv[1])
algorithms = ["Linear", "Decision Tree", "Nearest Neighbors"]
automl = AutoML("out", mode="Explain", algorithms=algorithms, n_jobs=1, random_state=0)
automl.fit(table.drop(columns="label"), table["label"])
automl.get_leaderboard().to_csv("metrics.csv")
