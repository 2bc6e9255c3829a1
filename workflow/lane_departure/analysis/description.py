"""The training rows before any model: scale, balance, distributions and correlations."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Tables
from lane_departure.core.metrics import auc
from lane_departure.core.rows import Rows

HISTOGRAM_BINS = 20


def describe(rows: Rows) -> Tables:
    """Return the tables that describe the `rows`. Only `class_balance` looks at the test rows."""
    training = rows.training
    zscore = zscore_table(training)
    class_balance = [_class_balance("train", training), _class_balance("test", rows.test)]
    return {
        "zscore": zscore,
        "class_balance": pd.DataFrame(class_balance),
        "distributions": _distributions(training.numeric),
        "categories": _categories(training),
        "correlations": _correlations(training.numeric, zscore),
    }


def zscore_table(training: Rows) -> pd.DataFrame:
    """Return a row for each feature, with its `mean`, `sd`, `median` and `auc_alone`.

    A category has no mean, deviation or median.
    """
    numbers = pd.DataFrame(np.where(training.is_category, np.nan, training.values))
    is_constant = numbers.max() == numbers.min()  # Rounding would leave it a deviation of 1e-17.
    is_empty = numbers.isna().all()
    deviations = numbers.std(ddof=0).mask(is_constant | is_empty, 0)
    return pd.DataFrame(
        {
            "feature": training.names,
            "mean": numbers.mean(),
            "sd": deviations.mask(training.is_category),
            "median": numbers.median(),
            "auc_alone": _single_feature_aucs(training),
        }
    )


def _single_feature_aucs(rows: Rows) -> Floats:
    """Return how well each feature alone ranks the rows, in whichever direction is better.

    A category ranks them by its share of departures.
    """
    labels = pd.Series(rows.labels)
    aucs = np.empty(len(rows.names))
    for i, column in enumerate(rows.filled().T):
        if rows.names[i] in rows.categories:
            scores = labels.groupby(column).transform("mean").to_numpy()
        else:
            scores = column
        aucs[i] = auc(rows.labels, scores)
    return np.asarray(np.maximum(aucs, 1 - aucs))


def standardised(rows: Rows, zscore: pd.DataFrame) -> Floats:
    """Return the z-scores of the rows' values, by the statistics in the table `zscore`.

    A gap gets the training median. A constant feature, or a category, gets 0 throughout.
    """
    statistics = zscore.set_index("feature").loc[rows.names, ["mean", "sd", "median"]]
    means, deviations, medians = statistics.fillna(0).to_numpy().T
    filled = np.where(np.isnan(rows.values), medians, rows.values)
    divisors = np.where(deviations > 0, deviations, np.inf)
    return np.asarray((filled - means) / divisors)


def _class_balance(part: str, rows: Rows) -> dict[str, object]:
    return {
        "part": part,
        "rows": len(rows),
        "positives": rows.labels.sum(),
        "share": rows.labels.mean(),
        "groups": len(np.unique(rows.groups)),
    }


def _distributions(training: Rows) -> pd.DataFrame:
    """Return a histogram of each feature in each class, with a row for each bin."""
    histograms = []
    for name, column in zip(training.names, training.filled().T, strict=True):
        values_by_class = [column[training.labels == label] for label in (0, 1)]
        low, high = _histogram_range(column, values_by_class)
        padding = 0 if high > low else max(0.5, abs(low) / 2)  # A constant needs some width too.
        edges = np.linspace(low - padding, high + padding, HISTOGRAM_BINS + 1)
        for label, values in enumerate(values_by_class):
            counts, _ = np.histogram(values.clip(low, high), edges)
            bins = {"left": edges[:-1], "right": edges[1:], "share": counts / counts.sum()}
            histograms.append(pd.DataFrame({"feature": name, "label": label, **bins}))
    if not histograms:
        return pd.DataFrame(columns=["feature", "label", "left", "right", "share"])
    return pd.concat(histograms)


def _histogram_range(column: Floats, values_by_class: list[Floats]) -> tuple[float, float]:
    """Return the ends of the range that holds the middle 98% of each class, or else all values.

    What lies outside goes into the end bins, so that an outlier cannot flatten the picture.
    """
    low = min(np.quantile(values, 0.01, method="higher") for values in values_by_class)
    high = max(np.quantile(values, 0.99, method="lower") for values in values_by_class)
    if low >= high:
        return column.min(), column.max()
    return low, high


def _categories(training: Rows) -> pd.DataFrame:
    """Return a row for each category that occurs, with its numbers of rows and of departures."""
    records = []
    for feature, category_names in training.categories.items():
        codes = training.values[:, training.names.index(feature)]
        counts = pd.Series(training.labels).groupby(codes).agg(["size", "sum"])
        for code, row_count, positives in counts.itertuples():
            records.append((feature, category_names[int(code)], row_count, positives))
    return pd.DataFrame(records, columns=["feature", "category", "rows", "positives"])


def _correlations(training: Rows, zscore: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each pair of features. The correlation with a constant feature is NaN."""
    if not training.names:
        return pd.DataFrame(columns=["feature", "other", "correlation"])
    with np.errstate(invalid="ignore", divide="ignore"):
        matrix = np.atleast_2d(np.corrcoef(standardised(training, zscore), rowvar=False))
    # The cells above the diagonal are each pair once. Of three features: (0, 1), (0, 2), (1, 2).
    first, second = np.triu_indices(len(matrix), k=1)
    names = np.array(training.names, dtype=object)
    return pd.DataFrame(
        {"feature": names[first], "other": names[second], "correlation": matrix[first, second]}
    )
