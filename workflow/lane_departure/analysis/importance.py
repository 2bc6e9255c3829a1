"""Permutation importance, logistic coefficients, and all the measures side by side."""

import numpy as np
import pandas as pd

from lane_departure.analysis.equation import weights_by_kind
from lane_departure.analysis.information import shares
from lane_departure.core.arrays import Floats, Tables
from lane_departure.core.metrics import auc
from lane_departure.core.rows import Rows
from lane_departure.modelling.pipelines import Recipe, prepared_columns, raw_scores, tuned_or_plain

SCORED_ROWS = 4000
MAX_FEATURES = 40
REPEATS = 3


def leading_columns(information: pd.DataFrame, limit: int) -> list[int]:
    """Positions of the features with the most mutual information, in their own order."""
    return sorted(np.argsort(-information["nats"].to_numpy(), kind="stable")[:limit].tolist())


def permutation_table(recipe: Recipe, training: Rows, columns: list[int]) -> pd.DataFrame:
    """The validation AUC that is lost when one feature is shuffled; its range over the folds.

    scikit-learn's `permutation_importance` cannot keep to some of the columns, as wide tables need.
    """
    rng = np.random.default_rng(recipe.seed)
    scored = training.sample(SCORED_ROWS, recipe.seed, favour_rare=True)
    losses = np.empty((len(training.fold_numbers), len(columns)))
    folds = zip(training.by_fold(), scored.by_fold(), strict=True)
    for index, ((others, _), (_, in_fold)) in enumerate(folds):
        pipeline = recipe.fit(others)
        held = scored.take(in_fold)
        intact = auc(held.labels, raw_scores(pipeline, held.values))
        for place, column in enumerate(columns):
            shuffled = np.tile(held.values, (REPEATS, 1))
            shuffled[:, column] = rng.permutation(shuffled[:, column])
            damaged = auc(np.tile(held.labels, REPEATS), raw_scores(pipeline, shuffled))
            losses[index, place] = round(intact - damaged, 12)
    return pd.DataFrame(
        {
            "feature": [training.names[column] for column in columns],
            "model": recipe.model,
            "auc_loss": losses.mean(axis=0),
            "low": losses.min(axis=0),
            "high": losses.max(axis=0),
            "rows": len(scored),
        }
    )


def _coefficients(recipe: Recipe, rows: Rows) -> Floats:
    """For each kind and feature. A category has no direction, and gets the deviation of what it
    adds to the log-odds; for a z-scored number, that is the size of its coefficient."""
    pipeline = recipe.fit(rows)
    sources, _ = prepared_columns(pipeline, rows)
    found = np.zeros((rows.targets.max(), len(rows.names)))
    for kind, (weights, _) in weights_by_kind(pipeline).items():
        found[kind - 1] = np.bincount(sources, weights)
        if rows.categories:
            terms = pipeline[:-1].transform(rows.values) * weights
            for feature in np.flatnonzero(rows.is_category):
                found[kind - 1, feature] = terms[:, sources == feature].sum(axis=1).std()
    return found


def coefficient_table(recipe: Recipe, training: Rows) -> pd.DataFrame:
    """Log-odds for each standard deviation, with their range when each fold is left out or none."""
    parts = [training, *(others for others, _ in training.by_fold())]
    fits = np.zeros((len(parts), training.targets.max(), len(training.names)))
    for fit, part in zip(fits, parts, strict=True):  # A fold may lack the last kind.
        fit[: part.targets.max()] = _coefficients(recipe, part).round(12)
    largest = np.abs(fits[0]).argmax(axis=0)
    fits = fits[:, largest, np.arange(len(largest))]
    return pd.DataFrame(
        {
            "feature": training.names,
            "kind": np.array(training.kind_names)[largest + 1] if training.kind_names else "",
            "coefficient": fits[0],
            "low": fits.min(axis=0),
            "high": fits.max(axis=0),
        }
    )


def _sees_the_signal(logistic: Recipe, chosen: Recipe, training: Rows) -> bool:
    """Whether it gets half as far above chance. If not, its coefficients are mostly noise."""
    if chosen.model == logistic.model:
        return True
    sample = training.sample(SCORED_ROWS // 2, chosen.seed, favour_rare=True)
    own, best = (auc(sample.labels, recipe.out_of_fold(sample)) for recipe in (logistic, chosen))
    return own - 0.5 >= (best - 0.5) / 2


def importance_tables(
    chosen: Recipe,
    recipes: dict[str, Recipe],
    training: Rows,
    information: pd.DataFrame,
    tree: pd.DataFrame,
) -> Tables:
    logistic = tuned_or_plain("logistic", recipes, training, chosen.seed)
    permutation = permutation_table(chosen, training, leading_columns(information, MAX_FEATURES))
    coefficients = coefficient_table(logistic, training)
    losses = permutation.set_index("feature")["auc_loss"].reindex(training.names).fillna(0)
    measures = {
        "mutual_information": information["share"].to_numpy(),
        "tree": tree["share"].to_numpy(),
        "coefficient": shares(coefficients["coefficient"].abs().to_numpy()),
        "permutation": shares(losses.clip(lower=0).to_numpy()),
    }
    if not _sees_the_signal(logistic, chosen, training):
        measures["coefficient"] = np.full(len(training.names), np.nan)
    side_by_side = pd.DataFrame({"feature": training.names, **measures})
    side_by_side["mean"] = np.nanmean(list(measures.values()), axis=0)
    return {
        "permutation_importance": permutation,
        "coefficients": coefficients,
        "importance": side_by_side.sort_values("mean", ascending=False, kind="stable"),
    }
