"""The training rows before any model: scale, balance, distributions and correlations."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Tables
from lane_departure.core.metrics import auc
from lane_departure.core.rows import Rows

HISTOGRAM_BINS = 20


def zscore_table(training: Rows) -> pd.DataFrame:
    """A category has no mean, deviation or median."""
    frame = pd.DataFrame(np.where(training.is_category, np.nan, training.values))
    constant = frame.max() == frame.min()  # Rounding would leave it a deviation of 1e-17.
    return pd.DataFrame(
        {
            "feature": training.names,
            "mean": frame.mean(),
            "sd": frame.std(ddof=0)
            .mask(constant | frame.isna().all(), 0)
            .mask(training.is_category),
            "median": frame.median(),
            "auc_alone": single_feature_aucs(training),
        }
    )


def single_feature_aucs(rows: Rows) -> Floats:
    """How well each feature alone ranks the rows: a category by its share of departures."""
    labels = pd.Series(rows.labels)
    areas = np.array(
        [
            auc(rows.labels, labels.groupby(x).transform("mean").to_numpy() if is_category else x)
            for x, is_category in zip(rows.filled().T, rows.is_category, strict=True)
        ]
    )
    return np.asarray(np.maximum(areas, 1 - areas))


def standardised(rows: Rows, zscore: pd.DataFrame) -> Floats:
    """Z-scores, with the training median in the gaps, and 0 for a constant or a category."""
    of_features = zscore.set_index("feature").loc[rows.names, ["mean", "sd", "median"]]
    mean, sd, median = of_features.fillna(0).to_numpy().T
    filled = np.where(np.isnan(rows.values), median, rows.values)
    return np.asarray((filled - mean) / np.where(sd > 0, sd, np.inf))


def describe(rows: Rows) -> Tables:
    training = rows.training
    zscore = zscore_table(training)
    return {
        "zscore": zscore,
        "class_balance": pd.DataFrame(
            {
                "part": name,
                "rows": len(part),
                "positives": part.labels.sum(),
                "share": part.labels.mean(),
                "groups": len(np.unique(part.groups)),
            }
            for name, part in (("train", training), ("test", rows.test))
        ),
        "distributions": _distributions(training.numeric),
        "categories": _categories(training),
        "correlations": _correlations(training.numeric, zscore),
    }


def _distributions(training: Rows) -> pd.DataFrame:
    tables = []
    for name, column in zip(training.names, training.filled().T, strict=True):
        # The outermost 1% goes into the end bins, so that an outlier cannot flatten the picture.
        classes = [column[training.labels == label] for label in (0, 1)]
        low = min(np.quantile(values, 0.01, method="higher") for values in classes)
        high = max(np.quantile(values, 0.99, method="lower") for values in classes)
        if low >= high:
            low = column.min()
            high = column.max()
        pad = 0 if high > low else max(0.5, abs(low) / 2)
        edges = np.linspace(low - pad, high + pad, HISTOGRAM_BINS + 1)
        for label, values in enumerate(classes):
            counts, _ = np.histogram(values.clip(low, high), edges)
            bins = {"left": edges[:-1], "right": edges[1:], "share": counts / counts.sum()}
            tables.append(pd.DataFrame({"feature": name, "label": label, **bins}))
    columns = ["feature", "label", "left", "right", "share"]
    return pd.concat(tables) if tables else pd.DataFrame(columns=columns)


def _categories(training: Rows) -> pd.DataFrame:
    found = []
    for name, spelt in training.categories.items():
        codes = training.values[:, training.names.index(name)]
        counts = pd.Series(training.labels).groupby(codes).agg(["size", "sum"])
        found += [(name, spelt[int(code)], *numbers) for code, *numbers in counts.itertuples()]
    return pd.DataFrame(found, columns=["feature", "category", "rows", "positives"])


def _correlations(training: Rows, zscore: pd.DataFrame) -> pd.DataFrame:
    """Each pair once. A constant feature has no correlation."""
    if not training.names:
        return pd.DataFrame(columns=["feature", "other", "correlation"])
    with np.errstate(invalid="ignore", divide="ignore"):
        matrix = np.atleast_2d(np.corrcoef(standardised(training, zscore), rowvar=False))
    first, second = np.triu_indices(len(matrix), k=1)
    names = np.array(training.names, dtype=object)
    return pd.DataFrame(
        {"feature": names[first], "other": names[second], "correlation": matrix[first, second]}
    )
