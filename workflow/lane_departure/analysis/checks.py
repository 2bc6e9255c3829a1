"""Faults in the data or the fit that a reader should know of before trusting the scores."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from lane_departure.core.rows import TEST_FOLD, Rows

LIMITS = {
    "imbalance": 0.2,
    "few_test_positives": 30,
    "few_test_groups": 10,
    "overfitting": 0.05,
    "giveaway": 0.98,
    "duplicates": 0,
    "constant": 0,
    "near_duplicates": 0.98,
    "outliers": 10,
}


@dataclass(frozen=True)
class Finding:
    check: str
    value: float = np.nan
    count: int = 0
    feature: str = ""
    other: str = ""
    model: str = ""
    line: int = 0
    found: bool = True


def run_checks(rows: Rows, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """One row for each finding, and one with `found` false for each check that passed."""
    dataset = tables["dataset"].iloc[0]
    findings = [
        *_class_counts(rows),
        *_overfitting(tables["models"]),
        *_features(tables["zscore"], tables["correlations"]),
        *_single_categories(tables["categories"]),
        *_telling_gaps(rows.training),
        *_duplicates(rows),
        *_outliers(rows.numeric),
    ]
    if dataset["grouping"] == "copies" and not _match_by_chance(rows):
        findings.append(Finding("copies", count=len(rows) - len(np.unique(rows.groups))))
    raised = {finding.check for finding in findings}
    findings += [Finding(check, found=False) for check in LIMITS if check not in raised]
    # Features made from logs use the past only, and have no cell in any file to correct.
    needless = {"giveaway", "outliers"} if dataset["from_logs"] else set()
    needless |= {"few_test_groups"} if dataset["grouping"] in ("rows", "copies") else set()
    findings = [finding for finding in findings if finding.check not in needless]
    table = pd.DataFrame(map(asdict, findings))
    return table.assign(limit=table["check"].map(LIMITS))


def _class_counts(rows: Rows) -> Iterator[Finding]:
    share = float(rows.training.labels.mean())
    if min(share, 1 - share) < LIMITS["imbalance"]:
        yield Finding("imbalance", share)
    if (positives := int(rows.test.labels.sum())) < LIMITS["few_test_positives"]:
        yield Finding("few_test_positives", count=positives)
    groups = len(np.unique(rows.test.groups[rows.test.labels == 1]))
    if groups < LIMITS["few_test_groups"]:
        yield Finding("few_test_groups", count=groups)


def _overfitting(models: pd.DataFrame) -> Iterator[Finding]:
    """The chosen model comes first, and then the worst."""
    models = models.assign(gap=models["train_auc"] - models["validation_auc"])
    for model, gap in models.sort_values(["chosen", "gap"], ascending=False)[
        ["model", "gap"]
    ].values:
        if gap > LIMITS["overfitting"]:
            yield Finding("overfitting", gap, model=model)


def _features(zscore: pd.DataFrame, correlations: pd.DataFrame) -> Iterator[Finding]:
    for name, sd, alone in zscore[["feature", "sd", "auc_alone"]].to_numpy():
        if alone >= LIMITS["giveaway"]:
            yield Finding("giveaway", alone, feature=name)
        if sd == 0:
            yield Finding("constant", feature=name)
    close = correlations[correlations["correlation"].abs() >= LIMITS["near_duplicates"]]
    for name, other, correlation in close[["feature", "other", "correlation"]].to_numpy():
        yield Finding("near_duplicates", correlation, feature=name, other=other)


def _single_categories(categories: pd.DataFrame) -> Iterator[Finding]:
    for name in categories["feature"].drop_duplicates(keep=False):
        yield Finding("constant", feature=name)


def _telling_gaps(training: Rows) -> Iterator[Finding]:
    """A field that is filled in only for events gives the label away by being empty."""
    for name, empty in zip(training.names, np.isnan(training.values).T, strict=True):
        area = (
            0.5 + abs(empty[training.labels == 1].mean() - empty[training.labels == 0].mean()) / 2
        )
        if area >= LIMITS["giveaway"]:
            yield Finding("giveaway", area, feature=name)


def _duplicates(rows: Rows) -> Iterator[Finding]:
    hashes = pd.util.hash_pandas_object(pd.DataFrame(rows.values), index=False)
    is_test = rows.folds == TEST_FOLD
    copied = is_test & hashes.isin(hashes[~is_test]).to_numpy()
    if copied.any() and not _match_by_chance(rows):
        yield Finding("duplicates", count=int(copied.sum()), line=int(rows.lines[copied][0]))


def _match_by_chance(rows: Rows) -> bool:
    """Whether half as many rows still match once each column is shuffled on its own."""
    shuffled = np.random.default_rng(0).permuted(rows.values, axis=0)
    seen, by_chance = (
        pd.DataFrame(values).duplicated().sum() for values in (rows.values, shuffled)
    )
    return bool(2 * by_chance >= seen)


def _outliers(rows: Rows) -> Iterator[Finding]:
    """Values far from the median, in a standard deviation that the outliers do not inflate."""
    lows, medians, highs = np.quantile(rows.training.filled(), [0.05, 0.5, 0.95], axis=0)
    spreads = (highs - lows) / 3.29  # The span of the middle 90% of a normal distribution.
    for name, column, median, spread in zip(
        rows.names, rows.values.T, medians, spreads, strict=True
    ):
        distance = np.nan_to_num(np.abs(column - median))
        far = distance > LIMITS["outliers"] * spread
        if spread > 0 and far.any():
            worst = distance.argmax()
            yield Finding("outliers", column[worst], int(far.sum()), name, line=rows.lines[worst])
