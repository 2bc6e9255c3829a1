"""Runs this project's own steps with PyCaret. `same_steps.py` lists them."""

import matplotlib.pyplot as plt
import pandas as pd
from pycaret.classification import (
    create_model,
    get_config,
    plot_model,
    predict_model,
    pull,
    setup,
    tune_model,
)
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
from sklearn.inspection import permutation_importance

setup(
    TABLE,
    target="label",
    train_size=0.7,
    normalize=True,
    fold=FOLDS,
    n_jobs=JOBS,
    session_id=0,
    html=False,
    verbose=False,
)
features = get_config("X_train_transformed")
labels = get_config("y_train_transformed")
draw_features(features, labels)

# Each model's id, and its options. Probabilities would make every fit of the SVM five fits more.
estimators: dict[str, tuple[str, dict[str, object]]] = {
    "logistic": ("lr", {}),
    "svm": ("rbfsvm", {"class_weight": "balanced", "probability": False}),
    "tree": ("dt", {}),
    "knn": ("knn", {}),
}
models = {}
validation_auc = {}
test_scores = []
for name, grid in grids().items():
    model_id, options = estimators[name]
    untuned = create_model(model_id, cross_validation=False, verbose=False, **options)
    models[name], search = tune_model(
        untuned,
        custom_grid=grid,
        search_algorithm="grid",
        optimize="AUC",
        choose_better=False,  # Or it would also cross-validate the untuned model.
        return_tuner=True,
        verbose=False,
    )
    validation_auc[name] = search.best_score_
    predict_model(models[name], verbose=False)
    test_scores.append(pull())
pd.concat(test_scores).to_csv("metrics.csv")
best = models[max(validation_auc, key=lambda name: validation_auc[name])]

# Each of these plots shows one model, and always has the same file name.
for plot in ("auc", "pr", "calibration", "feature"):
    plot_model(models["logistic"], plot=plot, save=True, verbose=False)
plot_model(models["tree"], plot="confusion_matrix", save=True, verbose=False)
# The sweep would fit the model 50 times, where we use five folds.
plot_model(best, plot="threshold", plot_kwargs={"n_trials": FOLDS}, save=True, verbose=False)
plt.close("all")

plt.barh(features.columns, models["tree"].feature_importances_)
save("tree_importance")
shuffled = permutation_importance(
    best,
    get_config("X_test_transformed"),
    get_config("y_test_transformed"),
    scoring="roc_auc",
    n_repeats=SHUFFLES,
    random_state=0,
)
plt.barh(features.columns, shuffled.importances_mean, xerr=shuffled.importances_std)
save("permutation_importance")
# Its own plot has ten sizes, which would take longer than our six.
draw_learning_curves(models, features, labels)
