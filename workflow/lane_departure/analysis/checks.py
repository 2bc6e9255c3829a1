"""Faults in the data or the fit that a reader should know of before trusting the scores."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from lane_departure.core.rows import TEST_FOLD, Rows

# Where each check begins to report a fault.
LIMITS = {
    "imbalance": 0.2,  # share of the rarer class
    "few_test_positives": 30,  # departures among the test rows
    "few_test_groups": 10,  # test groups that hold a departure
    "overfitting": 0.05,  # training AUC less validation AUC
    "giveaway": 0.98,  # AUC of one feature alone
    "duplicates": 0,  # test rows that equal a training row
    "constant": 0,  # standard deviation of a feature
    "near_duplicates": 0.98,  # size of the correlation of two features
    "outliers": 10,  # standard deviations from the median
}
# The middle 90% of a normal distribution spans so many standard deviations.
_NORMAL_MIDDLE_SPAN = 3.29


@dataclass(frozen=True)
class Finding:
    """One row of the table `checks`. Each check fills in only the fields that apply to it."""

    check: str
    value: float = np.nan
    count: int = 0
    feature: str = ""
    other: str = ""
    """The second feature of a pair."""
    model: str = ""
    line: int = 0
    """A line of the user's file that shows the fault."""
    found: bool = True
    """Whether there is a fault. If not, this row records that the check passed."""


def run_checks(rows: Rows, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Return a row for each fault, and one with `found` false for each check that passed.

    Args:
        rows: All training and test rows.
        tables: The study's `dataset`, `models`, `zscore`, `correlations` and `categories`.
    """
    dataset = tables["dataset"].iloc[0]
    findings = [
        *_class_counts(rows),
        *_overfitting(tables["models"]),
        *_suspect_features(tables["zscore"]),
        *_near_duplicates(tables["correlations"]),
        *_single_categories(tables["categories"]),
        *_giveaway_gaps(rows.training),
        *_duplicates(rows),
        *_outliers(rows.numeric),
    ]
    # With this grouping, each group is a row and its copies.
    if dataset["grouping"] == "copies" and not _match_by_chance(rows):
        copies = len(rows) - len(np.unique(rows.groups))
        findings.append(Finding("copies", count=copies))
    failed_checks = {finding.check for finding in findings}
    findings += [Finding(check, found=False) for check in LIMITS if check not in failed_checks]

    needless = _needless_checks(dataset)
    table = pd.DataFrame(asdict(finding) for finding in findings if finding.check not in needless)
    return table.assign(limit=table["check"].map(LIMITS))


def _needless_checks(dataset: "pd.Series[Any]") -> set[str]:
    """Return the checks that do not apply to a study with this row of the table `dataset`."""
    needless = set()
    if dataset["from_logs"]:
        # Features made from logs use the past only, and have no cell in any file to correct.
        needless |= {"giveaway", "outliers"}
    if dataset["grouping"] in ("rows", "copies"):
        needless.add("few_test_groups")
    return needless


def _class_counts(rows: Rows) -> Iterator[Finding]:
    """Yield a finding if one class is rare, or if few test rows or test groups hold departures."""
    share = float(rows.training.labels.mean())
    if min(share, 1 - share) < LIMITS["imbalance"]:
        yield Finding("imbalance", share)
    test = rows.test
    positives = int(test.labels.sum())
    if positives < LIMITS["few_test_positives"]:
        yield Finding("few_test_positives", count=positives)
    groups_with_positives = len(np.unique(test.groups[test.labels == 1]))
    if groups_with_positives < LIMITS["few_test_groups"]:
        yield Finding("few_test_groups", count=groups_with_positives)


def _overfitting(models: pd.DataFrame) -> Iterator[Finding]:
    """Yield a finding for each model that overfits: the chosen one first, and then the worst."""
    with_gaps = models.assign(gap=models["train_auc"] - models["validation_auc"])
    in_order = with_gaps.sort_values(["chosen", "gap"], ascending=False)
    for model, gap in in_order[["model", "gap"]].to_numpy():
        if gap > LIMITS["overfitting"]:
            yield Finding("overfitting", gap, model=model)


def _suspect_features(zscore: pd.DataFrame) -> Iterator[Finding]:
    """Yield a finding for each feature that gives the label away alone, or is a constant number."""
    for name, deviation, auc_alone in zscore[["feature", "sd", "auc_alone"]].to_numpy():
        if auc_alone >= LIMITS["giveaway"]:
            yield Finding("giveaway", auc_alone, feature=name)
        if deviation == 0:
            yield Finding("constant", feature=name)


def _near_duplicates(correlations: pd.DataFrame) -> Iterator[Finding]:
    """Yield a finding for each pair of features that are almost perfectly correlated."""
    close = correlations[correlations["correlation"].abs() >= LIMITS["near_duplicates"]]
    for name, other, correlation in close[["feature", "other", "correlation"]].to_numpy():
        yield Finding("near_duplicates", correlation, feature=name, other=other)


def _single_categories(categories: pd.DataFrame) -> Iterator[Finding]:
    """Yield a finding for each feature that has only one row in the table `categories`."""
    for name in categories["feature"].drop_duplicates(keep=False):
        yield Finding("constant", feature=name)


def _giveaway_gaps(training: Rows) -> Iterator[Finding]:
    """Yield a finding for each feature that gives the label away by being empty.

    A field that is filled in only for events does that.
    """
    for name, is_empty in zip(training.names, np.isnan(training.values).T, strict=True):
        share_of_positives = is_empty[training.labels == 1].mean()
        share_of_negatives = is_empty[training.labels == 0].mean()
        # This is the AUC of a score that says only whether the cell is empty.
        auc_of_gaps = 0.5 + abs(share_of_positives - share_of_negatives) / 2
        if auc_of_gaps >= LIMITS["giveaway"]:
            yield Finding("giveaway", auc_of_gaps, feature=name)


def _duplicates(rows: Rows) -> Iterator[Finding]:
    """Yield a finding if test rows equal a training row in every feature, and not by chance."""
    hashes = pd.util.hash_pandas_object(pd.DataFrame(rows.values), index=False)
    is_test = rows.folds == TEST_FOLD
    is_copied = is_test & hashes.isin(hashes[~is_test]).to_numpy()
    if is_copied.any() and not _match_by_chance(rows):
        first_line = int(rows.lines[is_copied][0])
        yield Finding("duplicates", count=int(is_copied.sum()), line=first_line)


def _match_by_chance(rows: Rows) -> bool:
    """Return whether at least half as many rows match once each column is shuffled on its own."""
    shuffled = np.random.default_rng(0).permuted(rows.values, axis=0)
    real_matches = pd.DataFrame(rows.values).duplicated().sum()
    chance_matches = pd.DataFrame(shuffled).duplicated().sum()
    return bool(2 * chance_matches >= real_matches)


def _outliers(rows: Rows) -> Iterator[Finding]:
    """Yield a finding, with the worst value, for each feature with values far from its median."""
    lows, medians, highs = np.quantile(rows.training.filled(), [0.05, 0.5, 0.95], axis=0)
    # Taken from the middle 90%, the standard deviation is not inflated by the outliers themselves.
    deviations = (highs - lows) / _NORMAL_MIDDLE_SPAN
    for i, name in enumerate(rows.names):
        column = rows.values[:, i]
        distances = np.nan_to_num(np.abs(column - medians[i]))
        is_far = distances > LIMITS["outliers"] * deviations[i]
        if deviations[i] > 0 and is_far.any():
            worst = distances.argmax()
            yield Finding(
                "outliers",
                value=column[worst],
                count=int(is_far.sum()),
                feature=name,
                line=rows.lines[worst],
            )
