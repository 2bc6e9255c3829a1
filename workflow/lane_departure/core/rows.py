"""The checked rows, as every step after `load` sees them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Labels, Mask

TEST_FOLD = 0
# Features are stored under this prefix, so that one may be called `label` or `row`.
FEATURE_PREFIX = "x:"


@dataclass(frozen=True)
class Rows:
    names: list[str]
    values: Floats
    """One column for each name: NaN where a cell was empty, and for a category its number."""
    labels: Labels
    groups: Integers
    """Rows with the same number stay together. Without grouping, each row has its own."""
    folds: Integers
    """From 1 for training rows; `TEST_FOLD` for test rows."""
    numbers: Integers
    lines: Integers
    categories: dict[str, list[str]] = field(default_factory=dict)
    """For each feature that is no number, its categories in the order of their numbers."""
    kinds: Integers | None = None
    """If the label tells kinds of departure apart: each row's from 1, and 0 for none."""
    kind_names: tuple[str, ...] = ()

    @classmethod
    def from_tables(cls, rows: pd.DataFrame, split: pd.DataFrame) -> Self:
        stored = [column for column in rows.columns if column.startswith(FEATURE_PREFIX)]
        features = rows[stored].rename(columns=lambda name: name.removeprefix(FEATURE_PREFIX))
        categories = {}
        for name, column in features.select_dtypes("category").items():
            categories[str(name)] = list(column.cat.categories)
            features[name] = column.cat.codes
        folds = split.set_index("row")["fold"].loc[rows["row"]]
        return cls(
            names=list(features.columns),
            values=features.to_numpy(np.float64),
            labels=rows["label"].to_numpy(np.int64),
            groups=rows["group"].to_numpy(np.int64),
            folds=folds.fillna(TEST_FOLD).to_numpy(np.int64),
            numbers=rows["row"].to_numpy(np.int64),
            lines=rows["line"].to_numpy(np.int64),
            categories=categories,
            kinds=np.asarray(rows["kind"].cat.codes, np.int64) if "kind" in rows else None,
            kind_names=tuple(rows["kind"].cat.categories) if "kind" in rows else (),
        )

    def others(self, tracks: pd.DataFrame) -> Self:
        """The live frames of drive logs that are not among these rows, numbered by `frame`."""
        unused = tracks[tracks["on_duty"] & ~tracks["used"]]
        frames = unused["frame"].to_numpy(np.int64)
        folds = unused["fold"].to_numpy(np.int64)
        values = unused[self.names].to_numpy(np.float64)
        return type(self)(self.names, values, 0 * frames, frames, folds, frames, frames)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def targets(self) -> Integers:
        """What a model is fitted to. Left and right as one class would have no direction."""
        return self.labels if self.kinds is None else self.kinds

    def take(self, which: Mask | Integers) -> Self:
        per_row = ("values", "labels", "groups", "folds", "numbers", "lines")
        kinds = None if self.kinds is None else self.kinds[which]
        return replace(self, kinds=kinds, **{name: getattr(self, name)[which] for name in per_row})

    def with_features(self, columns: list[int]) -> Self:
        names = [self.names[i] for i in columns]
        categories = {name: levels for name, levels in self.categories.items() if name in names}
        return replace(self, names=names, values=self.values[:, columns], categories=categories)

    @property
    def is_category(self) -> Mask:
        return np.array([name in self.categories for name in self.names], dtype=bool)

    @property
    def numeric(self) -> Self:
        """Without the categories."""
        columns = np.flatnonzero(~self.is_category).tolist()
        return self.with_features(columns) if self.categories else self

    @property
    def training(self) -> Self:
        return self.take(self.folds != TEST_FOLD)

    @property
    def test(self) -> Self:
        return self.take(self.folds == TEST_FOLD)

    @cached_property
    def fold_numbers(self) -> list[int]:
        return [int(fold) for fold in np.unique(self.folds) if fold != TEST_FOLD]

    def by_fold(self) -> Iterator[tuple[Self, Mask]]:
        """For each fold: the rows of the other folds, and which rows it holds itself."""
        for fold in self.fold_numbers:
            held = self.folds == fold
            yield self.take(~held), held

    def filled(self) -> Floats:
        """The values, with these rows' own medians in the gaps."""
        if not np.isnan(self.values).any():
            return self.values
        frame = pd.DataFrame(self.values)
        return frame.fillna(frame.median()).fillna(0).to_numpy()

    def sample(self, limit: int, seed: int, favour_rare: bool = False) -> Self:
        if len(self) <= limit:
            return self
        return self.take(sample_positions(self.labels, limit, seed, self.folds, favour_rare))


def sample_positions(
    labels: Labels, limit: int, seed: int, folds: Integers | None = None, favour_rare: bool = False
) -> Integers:
    """About `limit` positions, with both classes in every fold.

    The classes keep their shares, unless `favour_rare` lets the rarer fill up to half the sample.
    """
    if len(labels) <= limit:
        return np.arange(len(labels))
    counts = np.bincount(labels, minlength=2)
    rates = np.full(2, limit / len(labels))
    if favour_rare:
        rare = int(counts.argmin())
        kept = min(counts[rare], limit / 2)
        rates[rare] = kept / max(counts[rare], 1)
        rates[1 - rare] = (limit - kept) / counts[1 - rare]
    strata = labels if folds is None else 2 * folds + labels
    rng = np.random.default_rng(seed)
    chosen = []
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        size = max(round(len(members) * rates[stratum % 2]), min(len(members), 10))
        chosen.append(rng.choice(members, size, replace=False))
    return np.sort(np.concatenate(chosen))
