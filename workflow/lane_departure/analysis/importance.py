"""Permutation importance, logistic coefficients, and all the measures side by side."""

import numpy as np
import pandas as pd

from lane_departure.analysis.equation import log_odds_by_kind
from lane_departure.analysis.information import shares
from lane_departure.core.arrays import Floats, Tables
from lane_departure.core.metrics import auc
from lane_departure.core.rows import Rows
from lane_departure.modelling.models import Estimator
from lane_departure.modelling.pipelines import Recipe, prepared_columns, raw_scores, tuned_or_plain

SCORED_ROWS = 4000  # The size of the sample on which features are shuffled.
MAX_FEATURES = 40  # No more features than this are shuffled.
REPEATS = 3  # A feature is shuffled among so many copies of a fold's rows.
_CHANCE_AUC = 0.5


def importance_tables(
    chosen: Recipe,
    recipes: dict[str, Recipe],
    training: Rows,
    information: pd.DataFrame,
    tree: pd.DataFrame,
) -> Tables:
    """Return the tables `permutation_importance`, `coefficients` and `importance`.

    The last has each feature's share by each of four measures, and their mean, largest first.

    Args:
        chosen: The recipe of the chosen model, whose features are shuffled.
        recipes: The tuned recipes of the run, by model. Only the logistic one is used.
        training: The training rows, with their folds.
        information: The table `mutual_information`, in the order of the features.
        tree: The table `tree_importance`, in the same order.
    """
    logistic = tuned_or_plain("logistic", recipes, training, chosen.seed)
    permutation = permutation_table(chosen, training, leading_columns(information, MAX_FEATURES))
    coefficients = coefficient_table(logistic, training)
    # A feature that was not shuffled counts as losing nothing.
    losses = permutation.set_index("feature")["auc_loss"].reindex(training.names).fillna(0)
    measures = {
        "mutual_information": information["share"].to_numpy(),
        "tree": tree["share"].to_numpy(),
        "coefficient": shares(coefficients["coefficient"].abs().to_numpy()),
        "permutation": shares(losses.clip(lower=0).to_numpy()),
    }
    if not _logistic_finds_the_signal(logistic, chosen, training):
        measures["coefficient"] = np.full(len(training.names), np.nan)
    side_by_side = pd.DataFrame({"feature": training.names, **measures})
    side_by_side["mean"] = np.nanmean(list(measures.values()), axis=0)
    return {
        "permutation_importance": permutation,
        "coefficients": coefficients,
        "importance": side_by_side.sort_values("mean", ascending=False, kind="stable"),
    }


def leading_columns(information: pd.DataFrame, limit: int) -> list[int]:
    """Return the positions of the `limit` features with the most mutual information, in order.

    `information` has a row for each feature, with its `nats`.
    """
    most_first = np.argsort(-information["nats"].to_numpy(), kind="stable")
    return sorted(most_first[:limit].tolist())


def permutation_table(recipe: Recipe, training: Rows, columns: list[int]) -> pd.DataFrame:
    """Return for each feature the validation AUC that is lost when it is shuffled.

    `auc_loss` is the mean over the folds, and `low` and `high` are the range. scikit-learn's
    `permutation_importance` cannot keep to some of the columns, as wide tables need.

    Args:
        recipe: The model, which is fitted once for each fold.
        training: The training rows, with their folds.
        columns: The positions of the features to shuffle, one at a time.
    """
    rng = np.random.default_rng(recipe.seed)
    sample = training.sample(SCORED_ROWS, recipe.seed, favour_rare=True)
    losses = np.empty((len(training.fold_numbers), len(columns)))
    # Each model is fitted on all rows of the other folds, but scored only on the sample.
    for i, fold in enumerate(training.fold_numbers):
        pipeline = recipe.fit(training.outside([fold]))
        held_out = sample.take(sample.folds == fold)
        losses[i] = _auc_losses(pipeline, held_out, columns, rng)
    return pd.DataFrame(
        {
            "feature": [training.names[column] for column in columns],
            "model": recipe.model,
            "auc_loss": losses.mean(axis=0),
            "low": losses.min(axis=0),
            "high": losses.max(axis=0),
            "rows": len(sample),
        }
    )


def _auc_losses(
    pipeline: Estimator, rows: Rows, columns: list[int], rng: np.random.Generator
) -> list[float]:
    """Return the AUC that is lost on these rows when each of the `columns` is shuffled in turn."""
    intact_auc = auc(rows.labels, raw_scores(pipeline, rows.values))
    repeated_labels = np.tile(rows.labels, REPEATS)
    losses = []
    for column in columns:
        shuffled = np.tile(rows.values, (REPEATS, 1))
        shuffled[:, column] = rng.permutation(shuffled[:, column])
        shuffled_auc = auc(repeated_labels, raw_scores(pipeline, shuffled))
        losses.append(round(intact_auc - shuffled_auc, 12))
    return losses


def coefficient_table(recipe: Recipe, training: Rows) -> pd.DataFrame:
    """Return each feature's logistic coefficient, in log-odds for one standard deviation.

    `coefficient` is from the fit on all training rows. `low` and `high` are the range over that fit
    and those that leave out one fold. Of several kinds, the one with the largest is given.
    """
    subsets = [training]
    subsets += [other_folds for other_folds, _ in training.by_fold()]
    kind_count = training.targets.max()
    feature_count = len(training.names)
    # The axes are the fit, the kind less one, and the feature. Fit 0 is that on all rows.
    coefficients = np.zeros((len(subsets), kind_count, feature_count))
    for i, rows in enumerate(subsets):
        own_kind_count = rows.targets.max()  # Without one fold, the last kind may be absent.
        coefficients[i, :own_kind_count] = _coefficients(recipe, rows).round(12)

    # If fit 0 has 0.2, -0.9 for kind 1 and 0.5, 0.1 for kind 2, the first feature keeps kind 2 and
    # the second kind 1. Fit 0 then has 0.5, -0.9.
    strongest = np.abs(coefficients[0]).argmax(axis=0)
    by_fit = coefficients[:, strongest, np.arange(feature_count)]
    return pd.DataFrame(
        {
            "feature": training.names,
            "kind": np.array(training.kind_names)[strongest + 1] if training.kind_names else "",
            "coefficient": by_fit[0],
            "low": by_fit.min(axis=0),
            "high": by_fit.max(axis=0),
        }
    )


def _coefficients(recipe: Recipe, rows: Rows) -> Floats:
    """Return the coefficients of one fit, with a row for each kind and a column for each feature.

    A feature of categories has no direction. It gets the standard deviation of what it adds to the
    log-odds, which for a z-scored number would be the size of its coefficient.
    """
    pipeline = recipe.fit(rows)
    feature_of_column = prepared_columns(pipeline, rows).features
    coefficients = np.zeros((rows.targets.max(), len(rows.names)))
    for kind, log_odds in log_odds_by_kind(pipeline).items():
        # A number has just one column, so this only puts its weight in its feature's place.
        coefficients[kind - 1] = np.bincount(feature_of_column, weights=log_odds.weights)
        if rows.categories:
            terms = pipeline[:-1].transform(rows.values) * log_odds.weights
            for feature in np.flatnonzero(rows.is_category):
                added_log_odds = terms[:, feature_of_column == feature].sum(axis=1)
                coefficients[kind - 1, feature] = added_log_odds.std()
    return coefficients


def _logistic_finds_the_signal(logistic: Recipe, chosen: Recipe, training: Rows) -> bool:
    """Return whether logistic regression gets half as far above chance as the chosen model.

    If it does not, its coefficients are mostly noise.
    """
    if chosen.model == logistic.model:
        return True
    sample = training.sample(SCORED_ROWS // 2, chosen.seed, favour_rare=True)
    logistic_auc = auc(sample.labels, logistic.out_of_fold(sample))
    chosen_auc = auc(sample.labels, chosen.out_of_fold(sample))
    return logistic_auc - _CHANCE_AUC >= (chosen_auc - _CHANCE_AUC) / 2
