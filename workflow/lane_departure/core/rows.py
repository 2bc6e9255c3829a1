"""The checked rows, as every step after `load` sees them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Labels, Mask

TEST_FOLD = 0
# Features are stored under this prefix, so that one may be called `label` or `row`.
FEATURE_PREFIX = "x:"
# A sample keeps at least this many rows of each class in each fold, if there are so many.
_FEWEST_ROWS_OF_A_STRATUM = 10


@dataclass(frozen=True)
class Rows:
    """A table of features and labels, as arrays with one element for each row."""

    names: list[str]
    """The names of the features."""
    values: Floats
    """One column for each name: NaN where a cell was empty, and for a category its number."""
    labels: Labels
    groups: Integers
    """Rows with the same number stay together. Without grouping, each row has its own."""
    folds: Integers
    """Each training row's fold, from 1. A test row has `TEST_FOLD`."""
    numbers: Integers
    """Each row's key, by which tables are joined. It is their column `row`."""
    lines: Integers
    """Each row's line in the user's table, for messages."""
    categories: dict[str, list[str]] = field(default_factory=dict)
    """For each feature that is no number, its categories in the order of their numbers."""
    kinds: Integers | None = None
    """Each row's kind of departure from 1, or 0 for none, if the label tells kinds apart."""
    kind_names: tuple[str, ...] = ()
    """The names of the kinds, in the order of their numbers."""

    @classmethod
    def from_tables(cls, rows: pd.DataFrame, split: pd.DataFrame) -> Self:
        """Return the rows that two stored tables describe.

        Args:
            rows: The checked table, with `row`, `line`, `label`, `group`, perhaps `kind`, and the
                features under `FEATURE_PREFIX`.
            split: The `fold` of each `row`, which is empty for a test row.
        """
        feature_columns = [column for column in rows.columns if column.startswith(FEATURE_PREFIX)]
        features = rows[feature_columns].rename(
            columns=lambda name: name.removeprefix(FEATURE_PREFIX)
        )
        categories = {}
        for name, column in features.select_dtypes("category").items():
            categories[str(name)] = list(column.cat.categories)
            features[name] = column.cat.codes
        folds = split.set_index("row")["fold"].loc[rows["row"]]
        has_kinds = "kind" in rows
        return cls(
            names=list(features.columns),
            values=features.to_numpy(np.float64),
            labels=rows["label"].to_numpy(np.int64),
            groups=rows["group"].to_numpy(np.int64),
            folds=folds.fillna(TEST_FOLD).to_numpy(np.int64),
            numbers=rows["row"].to_numpy(np.int64),
            lines=rows["line"].to_numpy(np.int64),
            categories=categories,
            kinds=np.asarray(rows["kind"].cat.codes, np.int64) if has_kinds else None,
            kind_names=tuple(rows["kind"].cat.categories) if has_kinds else (),
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def targets(self) -> Integers:
        """Return what a model is fitted to: the kinds if there are any, and else the labels.

        Departures to the left and to the right, taken as one class, would have no direction.
        """
        return self.labels if self.kinds is None else self.kinds

    def take(self, which: Mask | Integers) -> Self:
        """Return the rows that `which` selects, either as a mask or by their positions."""
        return replace(
            self,
            kinds=None if self.kinds is None else self.kinds[which],
            values=self.values[which],
            labels=self.labels[which],
            groups=self.groups[which],
            folds=self.folds[which],
            numbers=self.numbers[which],
            lines=self.lines[which],
        )

    def followed_by(self, other: Self) -> Self:
        """Return these rows and then the `other` ones, which have the same features and kinds."""
        return replace(
            self,
            kinds=None if self.kinds is None else np.concatenate([self.kinds, other.targets]),
            values=np.concatenate([self.values, other.values]),
            labels=np.concatenate([self.labels, other.labels]),
            groups=np.concatenate([self.groups, other.groups]),
            folds=np.concatenate([self.folds, other.folds]),
            numbers=np.concatenate([self.numbers, other.numbers]),
            lines=np.concatenate([self.lines, other.lines]),
        )

    def outside(self, folds: Iterable[int]) -> Self:
        """Return the rows that are in none of these `folds`."""
        return self.take(~np.isin(self.folds, list(folds)))

    def with_features(self, columns: list[int]) -> Self:
        """Return the same rows with only the features at the positions in `columns`."""
        names = [self.names[i] for i in columns]
        categories = {name: levels for name, levels in self.categories.items() if name in names}
        return replace(self, names=names, values=self.values[:, columns], categories=categories)

    @property
    def is_category(self) -> Mask:
        """Return for each feature whether it holds categories rather than numbers."""
        return np.array([name in self.categories for name in self.names], dtype=bool)

    @property
    def numeric(self) -> Self:
        """Return the same rows with only the features that are numbers."""
        if not self.categories:
            return self
        return self.with_features(np.flatnonzero(~self.is_category).tolist())

    @property
    def training(self) -> Self:
        """Return the training rows, of all folds."""
        return self.take(self.folds != TEST_FOLD)

    @property
    def test(self) -> Self:
        """Return the test rows."""
        return self.take(self.folds == TEST_FOLD)

    @cached_property
    def fold_numbers(self) -> list[int]:
        """Return the numbers of the training folds that these rows are in, lowest first."""
        return [int(fold) for fold in np.unique(self.folds) if fold != TEST_FOLD]

    def by_fold(self) -> Iterator[tuple[Self, Mask]]:
        """Yield for each fold the rows outside it, and a mask of the rows in it."""
        for fold in self.fold_numbers:
            in_fold = self.folds == fold
            yield self.take(~in_fold), in_fold

    def filled(self) -> Floats:
        """Return the values with these rows' own medians in the gaps, and 0 in an empty column."""
        if not np.isnan(self.values).any():
            return self.values
        frame = pd.DataFrame(self.values)
        return frame.fillna(frame.median()).fillna(0).to_numpy()

    def sample(self, limit: int, seed: int, favour_rare: bool = False) -> Self:
        """Return about `limit` rows, drawn from `seed`, or all rows if there are no more.

        The classes keep their shares, unless `favour_rare` lets the rarer fill up to half.
        """
        if len(self) <= limit:
            return self
        return self.take(sample_positions(self.labels, limit, seed, self.folds, favour_rare))


def weights_back(sample_labels: Labels, all_labels: Labels) -> Floats:
    """Return for each of the two classes how many of all rows one row of a sample stands for."""
    in_sample = np.bincount(sample_labels, minlength=2)
    return np.asarray(np.bincount(all_labels, minlength=2) / np.maximum(in_sample, 1))


def sample_positions(
    labels: Labels, limit: int, seed: int, folds: Integers | None = None, favour_rare: bool = False
) -> Integers:
    """Return the positions of a stratified random sample of rows, in rising order.

    Args:
        labels: Each row's class.
        limit: About how many rows to draw. If there are no more than this, all are taken.
        seed: Decides which rows are drawn.
        folds: Each row's fold. If given, every fold keeps rows of both classes.
        favour_rare: Whether the rarer class may fill up to half of the sample. If not, the classes
            keep their shares.
    """
    if len(labels) <= limit:
        return np.arange(len(labels))
    rate_by_label = _sampling_rates(labels, limit, favour_rare)
    # A stratum is one class in one fold. Fold 3 has the strata 6 (label 0) and 7 (label 1).
    strata = labels if folds is None else 2 * folds + labels
    rng = np.random.default_rng(seed)
    chosen = []
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        label = stratum % 2
        proportional_size = round(len(members) * rate_by_label[label])
        smallest_size = min(len(members), _FEWEST_ROWS_OF_A_STRATUM)
        size = max(proportional_size, smallest_size)
        chosen.append(rng.choice(members, size, replace=False))
    return np.sort(np.concatenate(chosen))


def _sampling_rates(labels: Labels, limit: int, favour_rare: bool) -> Floats:
    """Return the share to draw of each of the two classes, for `limit` rows in all."""
    counts = np.bincount(labels, minlength=2)
    rates = np.full(2, limit / len(labels))
    if favour_rare:
        rare = int(counts.argmin())
        common = 1 - rare
        rare_rows_kept = min(counts[rare], limit / 2)
        rates[rare] = rare_rows_kept / max(counts[rare], 1)
        rates[common] = (limit - rare_rows_kept) / counts[common]
    return rates
